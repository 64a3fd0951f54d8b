# expect: same
# why: The helper also reads `b`, which the call before it writes.
from pyspark.sql import functions as F

def row_key(cols):
    cols.append("b")
    return F.concat_ws("|", *cols)
df = spark.createDataFrame([(1, 2, 3, "x-y")], "a int, b int, c int, s string")
result = df.withColumn("b", F.col("b") + 10).withColumn("key", row_key(["a"])).withColumn("z", F.lit(1))

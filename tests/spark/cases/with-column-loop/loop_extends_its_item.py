# expect: same
# why: The body adds a column that an earlier turn wrote to the list that it reads.
from pyspark.sql import functions as F

df = spark.createDataFrame([(1, 2, 3, "x-y")], "a int, b int, c int, s string")
for name, parts in [("b", ["a"]), ("y", ["c"])]:
    parts.append("b")
    df = df.withColumn(name, F.concat_ws("|", *parts))
result = df

# expect: same
# why: A struct names its field after the column, not after the expression.
from pyspark.sql import functions as F

df = spark.createDataFrame([(1, 2, 3)], "a int, b int, c int")
for name in ["a", "b"]:
    df = df.withColumn(name, F.col(name) + 1)
    df = df.withColumn(f"{name}_json", F.to_json(F.struct(F.col(name))))
result = df

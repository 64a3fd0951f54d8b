# expect: fixed
# why: What a helper returns is a Column already, and needs no `col`.
from pyspark.sql import functions as F

def as_long(column):
    return column.cast("long")
df = spark.createDataFrame([(1, 2, 3, "x-y")], "a int, b int, c int, s string")
result = df.select(as_long(F.col("a")), "b").withColumnRenamed("a", "k")

# expect: same
# why: The first step hides a window or a pattern in a parameter, and the cast fails on a discarded row.
from pyspark.sql import functions as F, Window, DataFrame
df = spark.createDataFrame([(1, "a", 5, "2024-01-02", " x1 ", [1, 2]), (2, "a", -3, "bad", "Y", [3]), (3, "b", None, "2024-03-04", None, [4, 5])], "id int, k string, n int, d string, s string, xs array<int>")
def mark(frame, rank):
    return frame.withColumn("keep", rank.cast("long")).withColumn("day", F.col("d").cast("date")).withColumn("u", F.upper("k")).withColumn("l", F.lower("k"))
result = mark(df, F.row_number().over(Window.partitionBy("k").orderBy("id"))).filter("keep = 1")

# expect: same
# why: A parameter hides a window.
from pyspark.sql import functions as F, Window, DataFrame
df = spark.createDataFrame([(1, "a", 5, "2024-01-02", " x1 ", [1, 2]), (2, "a", -3, "bad", "Y", [3]), (3, "b", None, "2024-03-04", None, [4, 5])], "id int, k string, n int, d string, s string, xs array<int>")
def go(frame, rank):
    return frame.select((rank == 1).alias("keep"), "d").withColumn("d", F.col("d").cast("date"))
result = go(df, F.row_number().over(Window.partitionBy("k").orderBy("id"))).filter("keep")

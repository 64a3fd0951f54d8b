# expect: same
# why: A generator function does not give the frame that it returns.
from pyspark.sql import functions as F, Window, DataFrame
df = spark.createDataFrame([(1, "a", 5, "10", " x1 ", [1, 2]), (2, "a", 0, "n/a", "Y", [3]), (3, "b", None, "30", None, [4, 5])], "id int, k string, n int, raw string, s string, xs array<int>")
def paid(frame):
    return frame.filter(F.col("n") > 0)
def taxed(frame):
    yield frame.limit(1)
    return frame.withColumn("tax", F.lit(1))
result = list(taxed(paid(df)))

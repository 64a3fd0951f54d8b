# expect: same
# why: The caller reads the cache flag.
from pyspark.sql import functions as F, Window, DataFrame
df = spark.createDataFrame([(1, "a", 5, "2024-01-02", " x1 ", [1, 2]), (2, "a", -3, "bad", "Y", [3]), (3, "b", None, "2024-03-04", None, [4, 5])], "id int, k string, n int, d string, s string, xs array<int>")
def totals(a):
    return a.groupBy("k").count().cache()
t = totals(df)
result = t.is_cached
t.unpersist()

# expect: same
# why: `del F.sum` would delete the function from pyspark.
#bare
from pyspark.sql.functions import *
del sum, max
df = spark.createDataFrame([(1, "a", 5, "10", " x1 ", [1, 2]), (2, "a", 0, "n/a", "Y", [3]), (3, "b", None, "30", None, [4, 5])], "id int, k string, n int, raw string, s string, xs array<int>")
result = df.select(col("id"), lit(sum([1, 2]) + max(3, 4)).alias("r"))

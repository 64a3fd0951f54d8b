# expect: same
# why: A grouping names an unaliased `try_cast` differently if its column is bound.
# needs: Spark 4
from pyspark.sql import functions as F, Window
df = spark.createDataFrame([(1, "a", 5, "10", " x1 ", [1, 2]), (2, "a", 0, "n/a", "Y", [3]), (3, "b", None, "30", None, [4, 5])], "id int, k string, n int, raw string, s string, xs array<int>")
result = df.groupBy(df.raw.try_cast("int")).count()

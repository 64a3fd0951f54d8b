# expect: same
# why: A filter whose arguments are unpacked may use the old name.
from pyspark.sql import functions as F, Window
df = spark.createDataFrame([(1, "a", 5, "10", " x1 ", [1, 2]), (2, "a", 0, "n/a", "Y", [3]), (3, "b", None, "30", None, [4, 5])], "id int, k string, n int, raw string, s string, xs array<int>")
out = df.select("id", F.upper("k").alias("k")).withColumnRenamed("k", "code")
opts = {"condition": "k = 'A'"}
result = out.filter(**opts)

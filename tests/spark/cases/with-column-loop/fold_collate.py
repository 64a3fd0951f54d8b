# expect: same
# why: Two explicit collations cannot meet.
# needs: Spark 4
from pyspark.sql import functions as F, Window, DataFrame
df = spark.createDataFrame([(1, "a", 5, "10", " x1 ", [1, 2]), (2, "a", 0, "n/a", "Y", [3]), (3, "b", None, "30", None, [4, 5])], "id int, k string, n int, raw string, s string, xs array<int>")
for a in ["UTF8_LCASE", "UNICODE"]:
    df = df.withColumn("s", F.concat(F.col("s"), F.collate("k", a)))
result = df

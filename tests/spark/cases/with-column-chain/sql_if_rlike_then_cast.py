# expect: same
# why: Spark 4.3 keeps a filter above a projection with `rlike`, also one in SQL.
# needs: Spark 4
from pyspark.sql import functions as F, Window
df = spark.createDataFrame([(1, "a", 5, "10", " x1 ", [1, 2]), (2, "a", 0, "n/a", "Y", [3]), (3, "b", None, "30", None, [4, 5])], "id int, k string, n int, raw string, s string, xs array<int>")
out = df.withColumn("ok", F.expr("if(raw rlike '^[0-9]+$', 1, 0)")).withColumn("amount", F.udf(lambda q: int(q), "int")("raw")).withColumn("u", F.upper("k"))
result = out.filter("ok = 1")

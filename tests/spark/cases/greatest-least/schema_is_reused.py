# expect: same
# why: `greatest` is never null, and the schema is used for other rows.
from pyspark.sql import functions as F
sales = spark.createDataFrame([(1, "a", 10, "5", " x "), (2, "a", None, "n/a", "y"), (3, "b", -30, "7", None)], "id int, shop string, net int, qty string, note string")
t = sales.withColumn("r", F.when(F.col("net") > 0, F.col("net")).otherwise(0))
result = spark.createDataFrame([(9, None)], t.select("id", "r").schema)


# expect: same
# why: `sampleBy` sees hidden columns, as a filter does.
from pyspark.sql import functions as F
orders = spark.createDataFrame([(1, "a", 10, "5", " x "), (2, "a", None, "n/a", "y"), (3, "b", 30, "7", None)], "id int, shop string, net int, qty string, note string")
result = orders.select("id", F.upper("shop").alias("code")).withColumnRenamed("code", "shop_code").sampleBy("code", {"A": 1.0}, 1)

from pyspark.sql import functions as F
orders = spark.createDataFrame([(1, "a", 1), (2, "a", 2), (3, "b", 9)], "id int, shop string, net int")
best = orders.groupBy("shop").agg(F.max("net").alias("top"))
both = best.join(orders, "shop", "left").select("id", "net", "top")
result = both.drop(orders.net)

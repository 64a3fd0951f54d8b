from pyspark.sql import functions as F
orders = spark.createDataFrame([(1, "a", 1), (2, "a", 2), (3, "b", 9)], "id int, shop string, net int")
big = orders.filter(F.col("net") > 1).select("id")
both = big.join(orders, "id", "left").select("id", "shop")
result = both.filter(orders.shop == "a")

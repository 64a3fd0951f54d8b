from pyspark.sql import functions as F
sales = spark.createDataFrame([("a", 1), ("a", 2), ("b", 9)], "shop string, net int")
result = sales.groupBy("shop").agg(F.sum("net").alias("total")).orderBy(F.desc("sum(net)"))

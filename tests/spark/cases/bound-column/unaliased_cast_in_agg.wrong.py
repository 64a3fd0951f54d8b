from pyspark.sql import functions as F

sales = spark.createDataFrame([(1, 5)], "shop int, net int")
result = sales.groupBy("shop").agg(F.col("shop").cast("string"))

from pyspark.sql import functions as F
raw = spark.createDataFrame([("a", "9"), ("b", "10")], "sku string, qty string")
result = raw.select("sku", F.col("qty").cast("int").alias("units")).orderBy(F.desc("qty")).limit(1)

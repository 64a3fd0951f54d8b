from pyspark.sql import functions as F


def discounted(orders):
    return orders.withColumn("net", F.col("gross") - F.col("discount"))
try:
    result = discounted(spark.range(2))
except AttributeError:
    result = spark.range(2)

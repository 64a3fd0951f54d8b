# expect: fixed
# why: Selecting the known columns in their order changes nothing.
from pyspark.sql import functions as F


def totals(sales):
    return sales.groupBy("Shop").agg(F.sum("net").alias("net")).withColumn("NET", F.col("net") + 1)


result = totals(spark.createDataFrame([("n", 1)], "shop string, net int"))

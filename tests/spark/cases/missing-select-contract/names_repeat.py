# expect: reported
# why: A repeated name cannot be selected.
from pyspark.sql import functions as F


def totals(sales):
    return sales.groupBy("shop").agg(F.max("net").alias("shop"))


result = totals(spark.createDataFrame([("n", 1)], "shop string, net int"))

# expect: same
# why: Under a pivot the generated name is part of each column name, so the rename finds nothing.
from pyspark.sql import functions as F

sales = spark.createDataFrame([("n", "a", 1)], "shop string, kind string, net int")
result = sales.groupBy("shop").pivot("kind").agg(F.sum("net"), F.max("net")).withColumnRenamed("sum(net)", "total")

# expect: same
# why: One side is derived from the other.
from pyspark.sql import functions as F
orders = spark.createDataFrame([(1, 5), (1, 3)], "k int, v int")
totals = orders.groupBy("k").agg(F.sum("v").alias("total"))
result = orders.join(totals, "k", "right").select(orders.v, totals.total)

# expect: same
# why: A later filter can still reach the alias that was renamed away.
from pyspark.sql import functions as F

RAW = "total"
df = spark.createDataFrame([(1, 2, 3, "x-y")], "a int, b int, c int, s string")
result = df.select("a", (F.col("b") + F.col("c")).alias(RAW)).withColumnRenamed(RAW, "amount").filter(F.col(RAW) > 1)

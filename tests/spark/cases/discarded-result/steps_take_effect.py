# expect: changed --unsafe-fixes
# why: Each discarded statement, a chain included, now applies to its own frame.
from pyspark.sql import functions as F

prices = spark.createDataFrame([(1, 3), (2, 0), (3, 5)], "id int, euros int")
prices.withColumn("cents", F.col("euros") * 100)
prices.filter(F.col("euros") > 0).drop("euros")
result = prices

# expect: fixed
# why: `try_to_timestamp` refuses a number, which `to_date` reads.
# target: spark4
from pyspark.sql import Window, functions as F

days = spark.createDataFrame([(20240105,), (20241305,), (None,)], "day int")
result = days.withColumn("day", F.to_date("day", "yyyyMMdd"))

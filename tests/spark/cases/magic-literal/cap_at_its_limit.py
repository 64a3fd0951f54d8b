# expect: fixed
# why: The limit and the result are one value, so one constant stands for both.
from pyspark.sql import functions as F

rows = spark.createDataFrame([(95,), (40,), (None,)], "age int")
result = rows.select(F.when(F.col("age") > 90, 90).otherwise(F.col("age")))

# expect: same
# why: The result equals the limit but is a float, which makes the column a double.
from pyspark.sql import functions as F

rows = spark.createDataFrame([(95,), (40,), (None,)], "age int")
result = rows.select(F.when(F.col("age") > 90, 90.0).otherwise(F.col("age")))

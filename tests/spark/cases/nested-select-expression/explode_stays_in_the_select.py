# expect: fixed
# why: The array is named, and what multiplies the rows stays in view.
from pyspark.sql import functions as F

df = spark.createDataFrame([(" a,b",)], "raw string")
result = df.select(F.explode(F.split(F.trim("raw"), ",")).alias("tag"))

# expect: same
# why: A later filter reads the old alias, which an input column also has.
from pyspark.sql import functions as F
df = spark.createDataFrame([(1, -9), (2, 3)], "id int, amt int")
result = df.select("id", F.abs("amt").alias("amt")).withColumnRenamed("amt", "total").filter(F.col("amt") > 0)

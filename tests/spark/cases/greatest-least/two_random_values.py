# expect: same
# why: The test and the value are two draws, so the result can be below the floor.
from pyspark.sql import functions as F

floored = F.when(F.randn().cast("double") > 0, F.randn().cast("double")).otherwise(0)
result = spark.range(200).withColumn("y", floored).filter("y < 0").count() > 0

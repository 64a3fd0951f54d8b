# expect: same
# why: The join type may arrive through unpacking.
from pyspark.sql import functions as F

options = {"how": "left"}
result = spark.range(3).join(spark.range(1), "id", **options)

# expect: same --unsafe-fixes
# why: The remainder takes the divisor's sign in Python and the dividend's in Spark.
from pyspark.sql import functions as F

shift_of = F.udf(lambda offset: offset % 3, "long")

days = spark.createDataFrame([(-7,), (7,)], "offset long")
result = days.withColumn("shift", shift_of("offset"))

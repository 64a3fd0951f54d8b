# expect: same --unsafe-fixes
# why: Only index 0 is what first() gives.
trips = spark.range(1, 4).toDF("minutes")
second = trips.orderBy("minutes").collect()[1]
result = spark.createDataFrame([second])

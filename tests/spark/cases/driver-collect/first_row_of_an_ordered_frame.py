# expect: fixed --unsafe-fixes
# why: On a frame with rows, first() is the first collected row.
trips = spark.range(1, 4).toDF("minutes")
shortest = trips.orderBy("minutes").collect()[0]
result = spark.createDataFrame([shortest])

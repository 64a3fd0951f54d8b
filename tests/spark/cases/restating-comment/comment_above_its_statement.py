# expect: fixed --unsafe-fixes
# why: Only the comment goes.
trips = spark.createDataFrame([(1, 9), (2, 4)], "id int, minutes int")

# drop duplicate trips
trips = trips.dropDuplicates()

result = trips

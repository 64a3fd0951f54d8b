# expect: same --unsafe-fixes
# why: The frame leaves the function, and its caller looks at the cache.
trips = spark.createDataFrame([(1, 9), (2, 4)], "id int, minutes int")

def load():
    unique = trips.distinct().cache()
    return unique

result = spark.range(int(load().is_cached))

# expect: fixed --unsafe-fixes
# why: A cache that one action reads changes no row.
trips = spark.createDataFrame([(1, 9), (2, 4)], "id int, minutes int")

def total():
    unique = trips.distinct().cache()
    return unique.count()

result = spark.range(total())

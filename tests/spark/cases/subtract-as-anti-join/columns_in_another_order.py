# expect: reported --unsafe-fixes
# why: subtract matches columns by position, and a join on their names would remove the other row.
routes = spark.createDataFrame([("a", "b"), ("b", "a")], "origin string, target string")
closed = spark.createDataFrame([("a", "b")], "target string, origin string")
result = routes.subtract(closed)

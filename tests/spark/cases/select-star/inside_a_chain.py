# expect: fixed
# why: A star keeps every column, repeated names included.
rows = spark.createDataFrame([(1, 2, 3)], ["n", "a", "a"])
result = rows.alias("r").select("*").filter("r.n > 0")

# expect: fixed
# why: With the columns in view and no clash, one call renames as the three do.
rows = spark.createDataFrame([(1, 2, 3)], "A int, b int, c int")
result = rows.withColumnRenamed("a", "x").withColumnRenamed("b", "y").withColumnRenamed("missing", "z")

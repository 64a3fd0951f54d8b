result = spark.createDataFrame(
    [(1, None, 9), (2, 9, 9), (3, 9, 7), (4, 7, 7)], "day int, latest int, next int"
)

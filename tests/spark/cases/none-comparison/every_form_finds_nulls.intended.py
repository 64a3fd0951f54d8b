result = spark.createDataFrame(
    [(1, False, True, False, False, False, True), (2, True, False, True, True, True, False)],
    "id int, eq boolean, ne boolean, eq_lit boolean, not_ne_lit boolean, is boolean, is_not boolean",
)

# expect: fixed
# why: A comparison that keeps its place among named clauses must keep its parentheses too.
from pyspark.sql import functions as F

books = spark.createDataFrame(
    [(3, "x", 5, True), (2, "y", 5, True), (None, "z", 5, False), (3, None, 0, True)],
    "grade int, isbn string, price int, is_bound boolean",
)
result = books.filter(
    F.col("isbn").isNotNull() & ~(F.col("grade") == 3) | (F.col("price") > 0) & ~F.col("is_bound")
)

# expect: fixed
# why: Joining a list's lines must not part two strings that a missing comma has made one value.
from pyspark.sql import functions as F

books = spark.createDataFrame([("crime",), ("poe",), ("poetry",), ("travel",)], "genre string")
result = books.filter(
    (
        F.col("genre").isin(
            "crime", "poe"
            "try",
            "drama",
        )
    )
    & F.col("genre").isNotNull()
)

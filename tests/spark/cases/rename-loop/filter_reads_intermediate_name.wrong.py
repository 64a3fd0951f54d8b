from pyspark.sql import functions as F
d = spark.createDataFrame([(1, 5), (2, 3)], "a int, b int")
result = (
    d
    .withColumnsRenamed(
        {
            "a": "tmp",
            "b": "a",
            "tmp": "b",
        }
    )
    .filter(F.col("tmp") == 1)
)

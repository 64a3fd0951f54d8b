from pyspark.sql import Window
from pyspark.sql import functions as F
d = spark.createDataFrame([("a", 1, 2), ("a", 2, 3)], "k string, day int, x int")
result = (
    d
    .groupBy("day")
    .agg(
        F.sum(F.sum("x")).over(
            Window.orderBy("day")
            .rangeBetween(Window.unboundedPreceding, Window.currentRow)
        )
    )
)

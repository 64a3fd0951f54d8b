from pyspark.sql import Window
from pyspark.sql import functions as F
d = spark.createDataFrame([(3,), (1,), (2,)], "x int")
result = d.withColumns(
    {
        "n": F.row_number().over(Window.orderBy("x")),
        "r": F.random(7),
        "y": F.col("x") + 1,
    }
)

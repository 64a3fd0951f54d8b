# expect: same --unsafe-fixes
# why: Two picks from one window describe one row, and skipping nulls would pair a city with another city's street.
from pyspark.sql import Window
from pyspark.sql import functions as F

moves = spark.createDataFrame(
    [(1, "Oslo", "Storgata"), (2, "Bergen", None)], "day int, city string, street string"
)
so_far = Window.orderBy("day").rowsBetween(Window.unboundedPreceding, Window.currentRow)
result = moves.select(
    F.last("city").over(so_far).alias("city"),
    F.last("street").over(so_far).alias("street"),
)

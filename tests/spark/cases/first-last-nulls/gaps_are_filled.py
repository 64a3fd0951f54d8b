# expect: changed --unsafe-fixes
# why: last fills a gap from the rows before it, and first from the rows after it.
from pyspark.sql import Window
from pyspark.sql import functions as F

prices = spark.createDataFrame([(1, None), (2, 9), (3, None), (4, 7)], "day int, price int")
so_far = Window.orderBy("day").rowsBetween(Window.unboundedPreceding, Window.currentRow)
from_now = Window.orderBy("day").rowsBetween(Window.currentRow, Window.unboundedFollowing)
result = prices.select(
    "day",
    F.last("price").over(so_far).alias("latest"),
    F.first("price").over(from_now).alias("next"),
)

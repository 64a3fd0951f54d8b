# expect: same
# why: A generator runs when it is used, with the window that the variable holds then.
from pyspark.sql import Window, functions as F

df = spark.createDataFrame([(1, 1, 5), (2, 1, 7)], "shop int, day int, sold int")
window = Window.partitionBy("shop").orderBy("day")
ranked = df.withColumn("rank", F.rank().over(window))
totals = (F.sum(name).over(window).alias("total") for name in ["sold"])
window = Window.partitionBy("day").orderBy("shop")
result = ranked.select("shop", *totals)

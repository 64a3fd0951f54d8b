# expect: fixed
# why: `rank` and `lag` reject a frame, so the aggregates get a window of their own. Ties share a total.
from pyspark.sql import Window, functions as F

games = spark.createDataFrame([("a", 1, 2), ("a", 1, 3), ("a", 2, 5)], "team string, day int, goals int")
season = Window.partitionBy("team").orderBy("day")
result = games.select(
    F.rank().over(season).alias("game"),
    F.sum("goals").over(season).alias("scored"),
    F.max("goals").over(season),
)

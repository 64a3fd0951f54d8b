# expect: fixed
# why: There is no `try_make_date`.
# target: spark4
from pyspark.sql import Window, functions as F

days = spark.createDataFrame([(2024, 1, 5, "http://a.b/c"), (2024, 2, 30, "a b")], "y int, m int, d int, url string")
result = days.withColumn("day", F.make_date("y", "m", "d")).withColumn("host", F.parse_url("url", F.lit("HOST")))

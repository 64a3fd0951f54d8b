from pyspark.sql import functions as F
def per_day(events):
    return events.groupBy(F.col("at").cast("date")).count().select("at", "count")
result = per_day(spark.createDataFrame([("2020-01-01 10:00:00",)], "at string"))

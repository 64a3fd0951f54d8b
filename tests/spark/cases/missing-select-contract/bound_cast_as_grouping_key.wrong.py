def per_day(events):
    return events.groupBy(events.at.cast("date")).count().select("at", "count")
result = per_day(spark.createDataFrame([("2020-01-01 10:00:00",)], "at string"))

# expect: fixed
# why: With no condition, an inner join is a cross join, also with an empty side.
shops = spark.createDataFrame([(1,), (2,)], "shop int")
result = [shops.join(spark.range(2)), shops.join(spark.range(0), how="inner")]

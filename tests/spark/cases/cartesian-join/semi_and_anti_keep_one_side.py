# expect: reported
# why: With no condition, a semi or anti join tests whether the other side has rows, and adds no column.
shops = spark.createDataFrame([(1,), (2,)], "shop int")
result = [shops.join(spark.range(2), how="left_semi"), shops.join(spark.range(2), how="left_anti")]

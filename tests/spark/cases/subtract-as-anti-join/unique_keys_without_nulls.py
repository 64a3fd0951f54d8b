# expect: fixed --unsafe-fixes
# why: With no null and no duplicate, the anti join keeps the same rows.
invited = spark.createDataFrame([("ana",), ("bo",)], "guest string")
replied = spark.createDataFrame([("ana",)], "guest string")
result = invited.subtract(replied)

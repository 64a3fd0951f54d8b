result = spark.createDataFrame([(None, 1, None)], "reason string, id int, closed_by string")

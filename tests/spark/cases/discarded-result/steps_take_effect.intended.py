result = spark.createDataFrame([(1, 300), (3, 500)], "id int, cents int")

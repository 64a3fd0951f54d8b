from pyspark.sql import functions as F

a = spark.createDataFrame([(1, "x")], "id int, l string")
b = spark.createDataFrame([(2, "y")], "id int, r string")
both = a.join(b, "id", "left")
result = both.select(b.id, "l").filter(F.col("id") > 0)

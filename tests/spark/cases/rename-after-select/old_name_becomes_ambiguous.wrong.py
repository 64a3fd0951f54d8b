from pyspark.sql import functions as F

a = spark.createDataFrame([(1, "x"), (2, "y")], "id int, name string")
b = spark.createDataFrame([(1, "y"), (2, "x")], "id int, name string")
result = a.alias("a").join(b.alias("b"), "id", "inner").select("id", F.col("a.name").alias("buyer")).orderBy("name")

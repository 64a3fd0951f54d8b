from pyspark.sql import functions as F
d = spark.createDataFrame([("12", "num"), ("ab", "text")], "s string, kind string")
result = d.filter(F.col("s").cast("int") > 5).filter(F.col("kind") == "num")

from pyspark.sql import functions as F
d = spark.createDataFrame([(1,), (50,)], "x int")
result = d.groupBy(F.when(F.col("x") > 9, "big").otherwise(None).alias("size")).agg(F.coalesce(F.when(F.col("x") > 9, "big"), F.lit("small")).alias("label"), F.count("*").alias("n"))

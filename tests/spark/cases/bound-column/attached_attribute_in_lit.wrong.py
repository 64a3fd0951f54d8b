from pyspark.sql import functions as F
def stamp(df):
    return df.withColumn("source", F.lit(F.col("source_name")))
d = spark.range(1)
setattr(d, "source_name", "orders")
result = stamp(d)

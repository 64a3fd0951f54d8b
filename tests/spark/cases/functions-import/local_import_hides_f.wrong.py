from pyspark.sql import functions as F

# COMMAND ----------

def tidy(df):
    df = df.filter(F.col("id") > 0)
    from pyspark.sql import functions as F
    return df.withColumn("root", F.sqrt("id"))

result = tidy(spark.range(3))

def tidy(df):
    df = df.filter(F.col("id") > 0)
    from pyspark.sql import functions as F
    return df.withColumn("root", F.sqrt("id"))

if __name__ == "__main__":
    from pyspark.sql import functions as F
    result = tidy(spark.range(3))

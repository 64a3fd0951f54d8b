from pyspark.sql import functions as F
def add(df, field):
    return df.withColumns(
        {
            "geo": F.col("geo").withField("lat_deg", F.lit(9)),
            "one": F.lit(1),
            "y": F.col(f"{field}_deg"),
        }
    )
result = add(spark.createDataFrame([((1,),)], "geo struct<lat_deg:int>"), "geo.lat")

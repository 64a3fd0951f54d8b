from pyspark.sql import functions as F
spark.sql("drop table if exists codes")
spark.sql("create table codes (c char(4)) using parquet")
spark.sql("insert into codes values ('ab')")
result = (
    spark
    .table("codes")
    .select(F.coalesce(F.col("c") == "ab", F.lit(False)).alias("hit"))
)

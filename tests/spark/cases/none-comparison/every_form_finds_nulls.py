# expect: changed --unsafe-fixes
# why: Each way to compare with None becomes the null test that it reads as.
from pyspark.sql import functions as F

tasks = spark.createDataFrame([(1, "ana", 2), (2, None, None)], "id int, owner string, days int")
result = tasks.select(
    "id",
    (F.col("owner") == None).alias("eq"),
    (tasks.owner != None).alias("ne"),
    (F.col("days") + 1 == F.lit(None)).alias("eq_lit"),
    (~(F.col("owner") != F.lit(None))).alias("not_ne_lit"),
    F.lit(F.col("owner") is None).alias("is"),
    F.lit(F.col("owner") is not None).alias("is_not"),
)

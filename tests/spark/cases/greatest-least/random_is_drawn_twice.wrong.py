from pyspark.sql import functions as F

if hasattr(F, "random"):
    drawn = F.greatest(F.lit(0.5), F.sqrt(F.random()))
    result = spark.range(2000).select(drawn.alias("v")).filter("v < 0.5").count() > 0
else:
    result = True

# expect: same
# why: Spark may name a column after the expression, fallback included.
from pyspark.sql import functions as F

result = spark.range(2).select(F.when(F.col("id") > 0, "x")).withColumn("s", F.struct(F.when(F.lit(True), 1)))

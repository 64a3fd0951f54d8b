# expect: same
# why: The sort must repeat the grouping expression.
from pyspark.sql import functions as F
result = spark.range(3).groupBy(F.when(F.col("id") > 1, "big")).count().orderBy(F.when(F.col("id") > 1, "big"))

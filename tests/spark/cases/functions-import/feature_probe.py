# expect: same
# why: An import probes for a function that Spark 3.5 lacks.
from pyspark.sql.functions import col
try:
    from pyspark.sql.functions import nullifzero
    HAS_NULLIFZERO = True
except ImportError:
    HAS_NULLIFZERO = False
result = spark.range(2).select(nullifzero(col("id")) if HAS_NULLIFZERO else col("id"))

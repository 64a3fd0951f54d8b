# expect: same
# why: Bound read in fold.
from pyspark.sql import functions as F

df = spark.sql("select 'abc' s")
for old in ["a", "b"]:
    df = df.withColumn("s", F.struct(F.col("s")))
result = df

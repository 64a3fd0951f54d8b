# expect: same
# why: A later step looks at the frame that the earlier ones changed.
from pyspark.sql import functions as F

df = spark.range(1)
df = df.withColumn("a", F.lit(1))
df = df.withColumn("b", F.lit(2))
df = df.withColumn("width", F.lit(len(df.columns)))
result = df

# expect: fixed
# why: The comment above the first statement is indented with another block.
from pyspark.sql import functions as F

df = spark.range(2)
if df.count() > 5:
    print("large")
    # looked fine so far
df = df.withColumn("a", F.lit(1))
# the second
df = df.withColumn("b", F.lit(2))
df = df.withColumn("c", F.lit(3))
result = df

# expect: same
# why: A dotted key makes a new column, and the read still sees the struct's field.
from pyspark.sql import functions as F

df = spark.sql("select named_struct('f', 'abc') s")
for old in ["a", "b"]:
    df = df.withColumn("s.f", F.regexp_replace(F.col("s.f"), old, ""))
result = df

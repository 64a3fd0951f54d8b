# expect: same
# why: Spark allows no UDF inside a lambda.
from pyspark.sql import functions as F

double = F.udf(lambda v: v * 2 if hash(v) else v, "int")
df = spark.createDataFrame([(1, [1, 2], [3])], "n int, p array<int>, q array<int>")
for c in ["p", "q"]:
    df = df.withColumn("n", double(F.size(F.filter(c, lambda x: x > F.col("n")))))
result = df

# expect: same
# why: The otherwise follows a conditional expression.
from pyspark.sql import functions as F
strict = True
df = spark.range(3)
result = df.withColumn("x", (F.when(F.col("id") > 1, 1) if strict else F.when(F.col("id") > 0, 1)).otherwise(0))

# expect: same --unsafe-fixes
# why: With the literal in the branch, a null stays null, where greatest would give the literal.
from pyspark.sql import functions as F

rows = spark.createDataFrame([(None,), ("-2",)], "raw string")
n = F.col("raw").cast("int")
result = rows.withColumn("n", F.when(n < 0, 0).otherwise(n))

# expect: same
# why: Star in SQL.
from pyspark.sql import functions as F

df = spark.createDataFrame([(1, 2, 3)], "a int, b int, c int")
for name in ["x", "y"]:
    df = df.withColumn(name, F.expr("hash( /* all */ *)"))
result = df

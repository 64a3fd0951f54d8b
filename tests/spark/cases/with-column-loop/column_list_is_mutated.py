# expect: same
# why: The frame's column list gains an item.
from pyspark.sql import functions as F

df = spark.createDataFrame([(1, 2, 3)], "a int, b int, c int")
names = df.columns
names.append("b")
for name in names:
    df = df.withColumn(name, F.col(name) * 10)
result = df

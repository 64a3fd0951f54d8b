# expect: same
# why: A variable set at the end of the body carries the last iteration's column.
from pyspark.sql import functions as F

df = spark.createDataFrame([(1, 2, 3)], "a int, b int, c int")
for i, name in enumerate(["a", "b", "c"]):
    if i > 0:
        df = df.withColumn(name, F.col(name) + previous)
    previous = F.col(name)
result = df

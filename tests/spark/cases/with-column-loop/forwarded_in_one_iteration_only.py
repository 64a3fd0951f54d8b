# expect: same
# why: Only the first iteration reads the column that it wrote.
from pyspark.sql import functions as F

df = spark.createDataFrame([(1, 2, 3)], "a int, b int, c int")
for target, source in [("a", "a"), ("b", "c")]:
    df = df.withColumn(target, F.col(target) * 2)
    df = df.withColumn(f"{target}_next", F.col(source) + 1)
result = df

# expect: same
# why: The second round of the outer loop overwrites the columns that the first added.
from pyspark.sql import functions as F

df = spark.createDataFrame([(1, 2, 3)], "a int, b int, c int")
for attempt in range(2):
    for name in ["a", "b"]:
        df = df.withColumn(f"{name}_scaled", F.col(name) * 2)
result = df

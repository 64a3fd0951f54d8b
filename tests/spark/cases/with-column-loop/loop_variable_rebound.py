# expect: same
# why: The body maps two columns to one name.
from pyspark.sql import functions as F

df = spark.createDataFrame([(1, 2, 3)], "a int, b int, c int")
for name in df.columns:
    if name == "c":
        name = "a"
    df = df.withColumn(name, F.col(name) * 10)
result = df

# expect: same
# why: The list is replaced through globals().
from pyspark.sql import functions as F

NAMES = ["a", "b"]
globals().update({"NAMES": ["a", "a"]})
def scale(df):
    for name in NAMES:
        df = df.withColumn(name, F.col(name) * 10)
    return df
df = spark.createDataFrame([(1, 2, 3)], "a int, b int, c int")
result = scale(df)

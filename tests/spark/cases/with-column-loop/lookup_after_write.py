# expect: same
# why: The body reads the type of the column that it has just cast.
from pyspark.sql import functions as F

df = spark.createDataFrame([(1, 2, 3)], "a int, b int, c int")
types = {}
for name in ["a", "b"]:
    df = df.withColumn(name, F.col(name).cast("string"))
    types[name] = dict(df.dtypes)[name]
result = types

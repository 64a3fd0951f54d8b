# expect: same
# why: The generator looks at the frame as it changes.
from pyspark.sql import functions as F

df = spark.createDataFrame([(1, 2, 3)], "a int, b int, c int")
names = (n for n in ["a", "b"] if dict(df.dtypes)["a"] == "int")
for name in names:
    df = df.withColumn(name, F.col(name).cast("string"))
result = df

# expect: same
# why: A list that a call makes can be changed like a literal one.
from pyspark.sql import functions as F

df = spark.createDataFrame([(1, 2)], "a int, b int")
groups = {"counts": "a b".split()}
for names in groups.values():
    names.append("a")
for name in groups["counts"]:
    df = df.withColumn(name, F.col(name) + 1)
result = df

# expect: same
# why: A list inside a mapping can be changed through any use that hands it out.
from pyspark.sql import functions as F

df = spark.createDataFrame([(1, 2)], "a int, b int")
groups = {"counts": ["a", "b"]}
for names in groups.values():
    names.append("a")
for name in groups["counts"]:
    df = df.withColumn(name, F.col(name) + 1)
result = df

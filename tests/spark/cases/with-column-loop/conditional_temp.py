# expect: same
# why: Temporary set in one iteration, used in later ones.
from pyspark.sql import functions as F

df = spark.createDataFrame([(1, 2, 3)], "a int, b int, c int")
for name in ["a", "b", "c"]:
    if name == "a":
        base = F.col(name)
    df = df.withColumn(name, F.col(name) + base)
result = df

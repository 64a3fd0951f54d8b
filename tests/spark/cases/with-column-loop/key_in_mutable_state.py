# expect: same
# why: The key has the same text and another value in each iteration.
from pyspark.sql import functions as F

df = spark.createDataFrame([(1, 2, 3)], "a int, b int, c int")
state = {"column": "a"}
for name in ["a", "b"]:
    state["column"] = name
    df = df.withColumn(state["column"], F.col(state["column"]) * 10)
result = df

# expect: same
# why: The list inside the dict gains an item.
from pyspark.sql import functions as F

df = spark.createDataFrame([(1, 2, 3)], "a int, b int, c int")
config = {"columns": ["a", "b"]}
config["columns"].append("a")
for name in config["columns"]:
    df = df.withColumn(name, F.col(name) * 10)
result = df

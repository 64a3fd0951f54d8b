# expect: fixed
# why: An item of a dict can be a Column already.
from pyspark.sql import functions as F

COLS = {"id": F.col("a")}
df = spark.createDataFrame([(1, 2, 3, "x-y")], "a int, b int, c int, s string")
result = df.select(COLS["id"], "b").withColumnRenamed("a", "k")

# expect: fixed
# why: Effects, breaks and a loop variable that is read later all keep the loop, which then only collects.
from pyspark.sql import functions as F

df = spark.createDataFrame([(1, 2, 3)], "a int, b int, c int")
for name in ["a", "b", "c"]:
    print(name)
    if name == "c":
        break
    df = df.withColumn(name, F.col(name) + 1)
result = [df, name]

from pyspark.sql import functions as F
def add_defaults(names):
    names += ["a"]
d = spark.createDataFrame([(1, 1)], "a int, b int")
names = d.columns
add_defaults(names)
updates = {n: F.col(n) * 2 for n in names}
if updates:
    d = d.withColumns(updates)
result = d

# expect: same
# why: A generator over a dict stops once the frame has a double.
from pyspark.sql import functions as F, Window, DataFrame
df = spark.createDataFrame([(1, "a", 5, "2024-01-02", " x1 ", [1, 2]), (2, "a", -3, "bad", "Y", [3]), (3, "b", None, "2024-03-04", None, [4, 5])], "id int, k string, n int, d string, s string, xs array<int>")
def pending():
    for c in ["n", "id"]:
        if "double" not in dict(df.dtypes).values():
            yield c
for name in pending():
    df = df.withColumn(name, F.col(name).cast("double"))
result = df

# expect: same
# why: An annotation does not keep a pandas frame out.
from pyspark.sql import functions as F, Window, DataFrame
df = spark.createDataFrame([(1, "a", 5, "10", " x1 ", [1, 2]), (2, "a", 0, "n/a", "Y", [3]), (3, "b", None, "30", None, [4, 5])], "id int, k string, n int, raw string, s string, xs array<int>")
other = spark.createDataFrame([(1, "p"), (3, "q"), (9, "r")], "id int, tag string")
o = other.toPandas().set_index("id")
def load(name):
    return {"s": df.toPandas()}[name]
a: DataFrame = load("s")
result = len(a.join(o, "id"))

# expect: same
# why: Unpacking a `map` runs its function.
from pyspark.sql import functions as F, Window, DataFrame
df = spark.createDataFrame([(1, "a", 5, "10", " x1 ", [1, 2]), (2, "a", 0, "n/a", "Y", [3]), (3, "b", None, "30", None, [4, 5])], "id int, k string, n int, raw string, s string, xs array<int>")
cfg = {"hi": 9}
def note(c):
    cfg["hi"] = 2
    return c
keys = map(note, ["id", "k", "raw"])
result = df.select(*keys).filter((F.col("id") < cfg["hi"]) & F.col("k").isNotNull() & F.col("raw").isNotNull() & (F.col("id") > 0))

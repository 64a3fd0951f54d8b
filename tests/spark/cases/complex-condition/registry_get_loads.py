# expect: same
# why: The file's own `get` has an effect.
from pyspark.sql import functions as F, Window
df = spark.createDataFrame([(1, "a", 5, "10", " x1 ", [1, 2]), (2, "a", 0, "n/a", "Y", [3]), (3, "b", None, "30", None, [4, 5])], "id int, k string, n int, raw string, s string, xs array<int>")
class Tables:
    def __init__(self):
        self.marks = {"t": 0}
    def get(self, name):
        self.marks[name] = 1
        return df
def pick(tables):
    return tables.get("t").filter((F.col("id") > tables.marks["t"]) & (F.col("k") != "z") & F.col("raw").isNotNull() & (F.length("raw") > 1))
result = pick(Tables())

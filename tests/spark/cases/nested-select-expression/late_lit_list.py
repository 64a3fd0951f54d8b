# expect: same
# why: The receiver changes a list that the expression reads.
from pyspark.sql import functions as F, Window, DataFrame
df = spark.createDataFrame([(1, "a", 5, "2024-01-02", " x1 ", [1, 2]), (2, "a", -3, "bad", "Y", [3]), (3, "b", None, "2024-03-04", None, [4, 5])], "id int, k string, n int, d string, s string, xs array<int>")
seen = ["a"]
def load() -> DataFrame:
    seen.append("b")
    return df
result = load().select("id", F.coalesce(F.when(F.array_contains(F.lit(seen), F.col("k")), F.upper(F.trim("k"))), F.lit("-")).alias("code"))

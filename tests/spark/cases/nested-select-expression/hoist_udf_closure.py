# expect: same
# why: A UDF is pickled, with what it reads, when it is first applied.
from pyspark.sql import functions as F, Window, DataFrame
df = spark.createDataFrame([(1, "a", 5, "10", " x1 ", [1, 2]), (2, "a", 0, "n/a", "Y", [3]), (3, "b", None, "30", None, [4, 5])], "id int, k string, n int, raw string, s string, xs array<int>")
rates = {}
conv = F.udf(lambda k: rates.get(k, "none"))
def load() -> DataFrame:
    rates["a"] = "eur"
    return df
result = load().select(F.upper(F.trim(conv("k"))).alias("cur"))

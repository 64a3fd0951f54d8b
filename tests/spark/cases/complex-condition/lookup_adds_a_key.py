# expect: same
# why: A look into a `defaultdict` changes what a clause reads.
from pyspark.sql import functions as F
sales = spark.createDataFrame([(1, "a", 10, "5", " x "), (2, "a", None, "n/a", "y"), (3, "b", -30, "7", None)], "id int, shop string, net int, qty string, note string")
def f(df, cfg):
    import collections
    cfg = collections.defaultdict(int)
    return cfg["a"], df.filter((F.col("id") > len(cfg)) & (F.col("id") > 0) & F.col("shop").isNotNull() & (F.col("qty") != "q") & (F.col("id") < 9))
result = f(sales, {"low": 0})


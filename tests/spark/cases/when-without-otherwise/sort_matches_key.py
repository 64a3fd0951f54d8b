# expect: same
# why: A helper's sort key must match a key of its caller's grouping.
from pyspark.sql import functions as F
orders = spark.createDataFrame([(1, "a", 10, "5", " x "), (2, "a", None, "n/a", "y"), (3, "b", 30, "7", None)], "id int, shop string, net int, qty string, note string")
band = F.when(F.col("id") > 1, "hi").when(F.col("id") > 0, "lo")
counts = orders.groupBy(band.alias("band")).count()
def ordered(df):
    return df.orderBy(F.when(F.col("id") > 1, "hi").when(F.col("id") > 0, "lo"))
result = ordered(counts)

# expect: same
# why: The frame is the second argument of a helper that filters it.
from pyspark.sql import functions as F
sales = spark.createDataFrame([(1, "a", 10, "5", " x "), (2, "a", None, "n/a", "y"), (3, "b", -30, "7", None)], "id int, shop string, net int, qty string, note string")
def keep(df, other):
    return other.filter("code = 'A'").select("id")
labels = sales.select("id", F.upper("shop").alias("code")).withColumnRenamed("code", "label")
result = sales.transform(keep, labels).collect()


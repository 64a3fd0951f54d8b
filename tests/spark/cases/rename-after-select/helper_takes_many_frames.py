# expect: same
# why: A helper takes the frame among its `*args`, and filters it.
from pyspark.sql import functions as F
sales = spark.createDataFrame([(1, "a", 10, "5", " x "), (2, "a", None, "n/a", "y"), (3, "b", -30, "7", None)], "id int, shop string, net int, qty string, note string")
def keep(*frames, verbose=False):
    return [f.filter("code = 'A'").collect() for f in frames]
labels = sales.select("id", F.upper("shop").alias("code")).withColumnRenamed("code", "label")
result = keep(labels)


# expect: same
# why: A filter on one part of a `randomSplit` reads the old name.
from pyspark.sql import functions as F
sales = spark.createDataFrame([(1, "a", 10, "5", " x "), (2, "a", None, "n/a", "y"), (3, "b", -30, "7", None)], "id int, shop string, net int, qty string, note string")
labels = sales.select("id", F.upper("shop").alias("code")).withColumnRenamed("code", "label")
train, test = labels.randomSplit([1.0, 0.0], 1)
result = train.filter("code = 'A'").count()


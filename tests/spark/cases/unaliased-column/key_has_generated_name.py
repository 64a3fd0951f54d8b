# expect: same
# why: The grouping key is an earlier generated name.
from pyspark.sql import functions as F
raw = spark.createDataFrame([(1, "a", "12", 2), (1, "b", "n/a", 1), (2, "c", "7", 3)], "id int, k string, v string, n int")
per = raw.groupBy("id", "n").agg(F.sum("n"))
result = per.groupBy("sum(n)").agg(F.sum("n")).withColumnRenamed("sum(n)", "total")

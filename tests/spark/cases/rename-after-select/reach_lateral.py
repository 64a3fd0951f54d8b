# expect: same
# why: A filter sees through a lateral join.
# needs: Spark 4
from pyspark.sql import functions as F, Window, DataFrame
df = spark.createDataFrame([(1, "a", 5, "10", " x1 ", [1, 2]), (2, "a", 0, "n/a", "Y", [3]), (3, "b", None, "30", None, [4, 5])], "id int, k string, n int, raw string, s string, xs array<int>")
r = df.select("id", F.upper("k").alias("k")).withColumnRenamed("k", "kind")
result = r.lateralJoin(spark.range(1).toDF("z")).filter("k = 'A'").collect()

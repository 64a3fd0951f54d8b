# expect: same
# why: A later sort can still reach the name that was renamed away.
from pyspark.sql import functions as F

df = spark.createDataFrame([(1, 2, 3, "x-y")], "a int, b int, c int, s string")
result = df.groupBy("a").agg(F.sum("b")).withColumnRenamed("sum(b)", "total").orderBy("sum(b)")

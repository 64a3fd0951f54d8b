# expect: fixed
# why: A rename of a name that an earlier rename made is folded after it.
from pyspark.sql import functions as F

rows = spark.createDataFrame([(1, 2)], "a int, b int")
result = rows.select("a", "b").withColumnRenamed("a", "t").withColumnRenamed("b", "a").withColumnRenamed("t", "b")

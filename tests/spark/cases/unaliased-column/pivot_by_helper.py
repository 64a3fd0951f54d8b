# expect: same
# why: A helper gives the pivoted groups.
from pyspark.sql import functions as F
raw = spark.createDataFrame([(1, "a", "12", 2), (1, "b", "n/a", 1), (2, "c", "7", 3)], "id int, k string, v string, n int")
def by_key(df):
    return df.groupBy("id").pivot("k")
result = by_key(raw).agg(F.sum("n"), F.max("n").alias("m")).withColumnRenamed("sum(n)", "total")

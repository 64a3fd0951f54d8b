# expect: same
# why: The earlier name is rebound by the chain.
from pyspark.sql import functions as F

n = 0
def bump(d):
    global n
    n += 1
    return d
df = spark.range(9)
result = [n, df.filter("id > 1").transform(bump).withColumn("a", F.lit(1)).withColumn("b", F.lit(2)).filter("a = 1").groupBy("a").count().orderBy("a").limit(3).select("a")]

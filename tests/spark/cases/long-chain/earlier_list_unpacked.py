# expect: same
# why: The earlier list is unpacked before the chain adds to it.
from pyspark.sql import functions as F

log = []
def note(d):
    log.append("seen")
    return d
df = spark.range(9)
result = (f"{log}", df.filter("id > 1").transform(note).withColumn("a", F.lit(1)).withColumn("b", F.lit(2)).filter("a = 1").groupBy("a").count().orderBy("a").limit(3).select("a"))

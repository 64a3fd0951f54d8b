# expect: same
# why: Spark replaces a variable even inside backticks.
from pyspark.sql import functions as F

spark.conf.set("name", "p")
out = spark.sql("SELECT id, 1 AS `${name}` FROM range(2)")
for c in ["p", "q"]:
    out = out.withColumn(c, F.lit(0))
result = out

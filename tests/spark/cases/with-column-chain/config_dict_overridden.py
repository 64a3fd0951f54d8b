# expect: same
# why: A name comes from a dict that a helper updates.
from pyspark.sql import functions as F
df = spark.createDataFrame([(2, 3)], "a int, b int")
cfg = {"cols": ["b"]}
cols = cfg["cols"]
cols.append("a")
result = df.withColumn("a", F.lit(1)).withColumn("z", F.lit(1)).withColumn("e", F.concat_ws("|", *cfg["cols"]))

# expect: same
# why: A deletion uncovers a tab, which a later turn strips.
from pyspark.sql import functions as F
raw = spark.createDataFrame([(1, 2)], ["Net\t%", "net\t"])
for name in raw.columns:
    raw = raw.withColumnRenamed(name, name.strip().lower().replace("%", "").replace(" ", "_"))
result = raw

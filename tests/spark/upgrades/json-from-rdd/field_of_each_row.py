# expect: fixed
# why: The reader of an RDD took null for a corrupt record.
# target: connect
from pyspark.sql import Window, functions as F

events = spark.createDataFrame([('{"a": 1}',), (None,)], "body string")
result = spark.read.json(events.rdd.map(lambda row: row.body))

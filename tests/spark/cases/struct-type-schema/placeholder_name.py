# expect: same
# why: Spark replaces `${name}` in DDL before it parses.
from pyspark.sql import functions as F
from pyspark.sql import types as T
result = spark.createDataFrame([(1,)], T.StructType([T.StructField("${amount}", T.LongType())]))

# expect: fixed
# why: Of two backslashes in one statement, the one in the string is part of its text, as is the indentation after it.
from pyspark.sql import functions as F

result = spark.range(1) \
    .select(F.lit("Prices exclude \
  tax").alias("notice"))

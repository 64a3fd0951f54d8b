# expect: same
# why: The builtin is saved under another name before the import hides it.
py_round = round
from pyspark.sql.functions import col, round
result = spark.range(2).select(round(col("id") * py_round(1.26, 1)).alias("r"))

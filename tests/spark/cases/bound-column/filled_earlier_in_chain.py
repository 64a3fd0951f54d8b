# expect: same
# why: After fillna, the bound column is still the one with nulls.
from pyspark.sql import functions as F

rows = spark.createDataFrame([(None,), (2,)], "n int")
result = rows.fillna(0).filter(rows.n.isNull())

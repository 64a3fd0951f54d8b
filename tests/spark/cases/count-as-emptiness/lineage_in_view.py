# expect: fixed
# why: On plain steps over local data, isEmpty answers as the count does.
from pyspark.sql import functions as F

rows = spark.createDataFrame([(1,), (2,)], "n int")
result = [rows.filter(F.col("n") > 1).count() > 0, rows.filter(F.col("n") < 0).count() == 0, (rows.count() != 0) + 1]

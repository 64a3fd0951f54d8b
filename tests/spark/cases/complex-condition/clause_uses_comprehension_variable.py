# expect: same
# why: A clause in a comprehension depends on its variable.
from pyspark.sql import functions as F

rows = spark.createDataFrame([(1, 2)], "a int, b int")
name = "b"
result = [rows.filter(F.col(name).isNotNull() & (F.col(name) == 1) & (F.col("a") > 0) & F.col("b").isNotNull()) for name in ["a", "b"]]

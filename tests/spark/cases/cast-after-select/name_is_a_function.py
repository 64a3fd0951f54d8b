# expect: same
# why: With no such column, `current_date` is a function.
from pyspark.sql import functions as F
sales = spark.createDataFrame([(1, "a", 10, "5", " x "), (2, "a", None, "n/a", "y"), (3, "b", -30, "7", None)], "id int, shop string, net int, qty string, note string")
result = sales.select("id", "current_date").withColumn("current_date", F.col("current_date").cast("string"))


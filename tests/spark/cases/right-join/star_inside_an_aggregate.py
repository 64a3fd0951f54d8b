# expect: same
# why: A star inside an aggregate shows the order of the columns.
from pyspark.sql import functions as F

left = spark.createDataFrame([(1, "x")], "id int, a string")
right = spark.createDataFrame([(1, "y")], "id int, b string")
result = left.join(right, "id", "right").groupBy("id").agg(F.max(F.struct("*")).alias("m"))

# expect: reported
# why: A star inside a function shows the order of the columns.
from pyspark.sql import functions as F

left = spark.createDataFrame([(1, "x")], "id int, a string")
right = spark.createDataFrame([(1, "y")], "id int, b string")
result = left.join(right, "id", "right").select(F.struct("*").alias("row"))

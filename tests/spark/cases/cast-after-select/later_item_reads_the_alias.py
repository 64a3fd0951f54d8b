# expect: same
# why: A later item reads the alias, and would see the cast value.
from pyspark.sql import functions as F

rows = spark.createDataFrame([(7,)], "n int")
halves = rows.select((F.col("n") / 2).alias("half"), (F.col("half") * 2).alias("whole")).withColumn("half", F.col("half").cast("int"))
result = halves

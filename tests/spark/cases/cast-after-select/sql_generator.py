# expect: same
# why: A generator in SQL text cannot be cast.
from pyspark.sql import functions as F
df = spark.createDataFrame([(1, ["1", "2"])], "id int, xs array<string>")
result = df.select("id", F.expr("explode(xs)").alias("x")).withColumn("x", F.col("x").cast("int"))

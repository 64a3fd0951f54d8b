# expect: fixed
# why: The repair of the cast must not hide the ones inside it.
# target: spark4
from pyspark.sql import functions as F

posts = spark.createDataFrame([("7", ["a"]), ("8", None), ("x", [])], "words string, tags array<string>")
result = posts.withColumn("spread", (F.col("words") / F.size("tags")).cast("int"))

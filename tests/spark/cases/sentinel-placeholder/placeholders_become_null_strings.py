# expect: changed --unsafe-fixes
# why: A placeholder column keeps its name, place and type, and holds null.
from pyspark.sql import functions as F

tickets = spark.createDataFrame([(1,)], "id int")
staged = tickets.withColumn("closed_by", F.lit(""))
result = staged.select(F.lit("N/A").alias("reason"), "id", "closed_by")

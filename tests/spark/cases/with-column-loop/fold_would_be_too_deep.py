# expect: reported
# why: Spark 4 overflows its stack on one expression of 300 nested calls.
from pyspark.sql import functions as F

df = spark.createDataFrame([("a7",)], "code string")
for number in range(300):
    df = df.withColumn("code", F.regexp_replace("code", f"x{number}", "y"))
result = df.columns

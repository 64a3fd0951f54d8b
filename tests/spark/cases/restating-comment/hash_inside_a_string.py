# expect: same --unsafe-fixes
# why: A line of a string is no comment.
from pyspark.sql import functions as F

trips = spark.createDataFrame([(1, 9), (2, 4)], "id int, minutes int")
note = """
# drop duplicate trips
"""
trips = trips.dropDuplicates()
result = trips.withColumn("note", F.lit(note))

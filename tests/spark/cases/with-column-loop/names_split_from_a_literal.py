# expect: fixed
# why: The words of a literal are known, distinct names.
from pyspark.sql import functions as F

trips = spark.createDataFrame([(1, 9), (2, 4)], "id int, minutes int")
for name in "id  minutes".split():
    trips = trips.withColumn(name, F.col(name) * 2)
result = trips

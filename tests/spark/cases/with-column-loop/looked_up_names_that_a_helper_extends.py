# expect: same
# why: The helper repeats a name, so that column is doubled twice.
from pyspark.sql import functions as F

def extend(items):
    items.append("id")

trips = spark.createDataFrame([(1, 9), (2, 4)], "id int, minutes int")
names = {"doubled": ["id", "minutes"]}["doubled"]
extend(names)
for name in names:
    trips = trips.withColumn(name, F.col(name) * 2)
result = trips

# expect: fixed
# why: A read of what the same iteration wrote must take the pending expression, not the input column.
from pyspark.sql import functions as F

people = spark.createDataFrame([(" Ann ", " Oslo", 0)], "name string, city string, name_length int")
for name in ("name", "city"):
    people = people.withColumn(name, F.trim(name))
    people = people.withColumn(f"{name}_length", F.length(F.col(name)))
result = people

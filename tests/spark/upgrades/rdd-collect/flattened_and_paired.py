# expect: fixed
# why: Each idiom has its own comprehension.
# target: connect
from pyspark.sql import Window, functions as F

towns = spark.createDataFrame([("Oslo", 1), ("Lima", 2), ("Oslo", None)], "name string, code int")
result = [
    towns.rdd.flatMap(lambda x: x).collect(),
    towns.rdd.map(lambda town: (town.code, town[0])).collectAsMap(),
    towns.rdd.take(1),
    towns.toJSON().first(),
    spark.sparkContext.version == spark.version,
]

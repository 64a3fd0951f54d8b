# select: all
import pyspark
from snowflake.snowpark import functions as F


def adults(people, names):
    for name in ["a", "b"]:
        people = people.withColumn(name, F.trim(F.col(name)))
    return people.filter(F.col("age") > 17) \
        .groupBy("city").agg(F.count("*"))

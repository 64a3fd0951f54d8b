# expect: same
# why: No space separates the keyword from the literal.
from pyspark.sql import functions as F

def recent():
    return"2020-01-01" < F.col("day")
result = spark.sql("select date'2021-01-01' day").filter(recent())

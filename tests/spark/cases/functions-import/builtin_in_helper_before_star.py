# expect: same
# why: The helper runs before the star import.
def mean_of(xs):
    return sum(xs) / len(xs)
cut = mean_of([1, 2])
from pyspark.sql.functions import *
result = spark.range(4).filter(col("id") > cut)

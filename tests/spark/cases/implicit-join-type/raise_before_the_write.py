# expect: same
# why: The pandas path raises before the use that only Spark has.
from pyspark.sql import functions as F
from pyspark.sql import DataFrame
import pandas as pd
left = pd.DataFrame({"n": [1, 2], "limit": [5, 6], "schema": ["p", "q"]}, index=["a", "z"])
right = pd.DataFrame({"m": [1]}, index=["a"])
def add(a, b, local):
    both = a.join(b, "k")
    if local:
        raise StopIteration(len(both))
    return both.withColumn("x", F.lit(1))
try:
    add(left.assign(k=["a", "z"]), right, True)
except StopIteration as e:
    n = e.value
result = n


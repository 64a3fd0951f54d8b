# expect: same
# why: The call that only Spark has is a probe, under `except AttributeError`.
import pandas as pd
from pyspark.sql import functions as F
def combine(left, right):
    try:
        both = left.join(right, on="id")
        both = both.toPandas()
    except AttributeError:
        pass
    return both
result = len(combine(pd.DataFrame({"id": [0, 1]}), pd.DataFrame({"v": [5]})))

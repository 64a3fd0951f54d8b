# expect: same
# why: The caller passes pandas frames, whatever the annotation says.
from pyspark.sql import DataFrame
import pandas as pd
left = pd.DataFrame({"n": [1, 2], "limit": [5, 6], "schema": ["p", "q"]}, index=["a", "z"])
right = pd.DataFrame({"m": [1]}, index=["a"])
def add(a: DataFrame, b: DataFrame):
    return a.join(b, "k")
result = len(add(left.assign(k=["a", "z"]), right))


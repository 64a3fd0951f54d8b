# expect: same
# why: Exception in try else.
# needs: classic
from pyspark.sql import functions as F

import contextlib
df = spark.createDataFrame([(1, 2, 3)], "a int, b int, c int")
def f(df, names):
    try:
        for name in names:
            df = df.withColumn(name, F.col(name).cast("string"))
        return df
    except Exception:
        if df.columns:
            return df
        raise
result = f(df, ["a", "missing"])

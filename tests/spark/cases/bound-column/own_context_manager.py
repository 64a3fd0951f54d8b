# expect: same
# why: The program's own context manager swallows the AttributeError.
# needs: classic
from pyspark.sql import functions as F
sales = spark.createDataFrame([(1, "a", 10, "5", " x "), (2, "a", None, "n/a", "y"), (3, "b", -30, "7", None)], "id int, shop string, net int, qty string, note string")
def step(df):
    return df.withColumn("t", df.tier + 1)
df = sales.select(F.col("id"))
import contextlib
@contextlib.contextmanager
def optional():
    try:
        yield
    except AttributeError:
        pass
with optional():
    df = step(df)
result = df


# expect: same
# why: A guard helper leaves the function before the Spark-only use.
from pyspark.sql import functions as F
import pandas as pd
raw = spark.createDataFrame([(1, "a", "12", 2), (1, "b", "n/a", 1), (2, "c", "7", 3)], "id int, k string, v string, n int")
names = pd.DataFrame({"label": ["x"]})
class Done(Exception):
    pass
def stop_if_local(x):
    if isinstance(x, pd.DataFrame):
        raise Done(len(x))
def attach(df, other):
    both = df.join(other)
    stop_if_local(both)
    return both.withColumn("z", F.lit(1))
try:
    result = attach(raw.toPandas(), names)
except Done as done:
    result = done.args

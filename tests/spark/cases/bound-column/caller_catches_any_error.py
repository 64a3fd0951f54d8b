# expect: same
# why: The caller falls back to a default when the column is missing.
from pyspark.sql import DataFrame
raw = spark.createDataFrame([(1, "a", "12", 2), (1, "b", "n/a", 1), (2, "c", "7", 3)], "id int, k string, v string, n int")
def newest(df: DataFrame):
    return df.filter(df.n > 1).count()
count = -1
try:
    count = newest(raw.select("id"))
except Exception as e:
    print("no n")
result = count

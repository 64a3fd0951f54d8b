# expect: same
# why: The annotated helper joins on a key through pandas pipe.
from pyspark.sql import DataFrame
raw = spark.createDataFrame([(1, "a", "12", 2), (1, "b", "n/a", 1), (2, "c", "7", 3)], "id int, k string, v string, n int")
dim = spark.createDataFrame([(1, "x"), (3, "z")], "id int, label string")
def attach(df: DataFrame, other: DataFrame):
    return df.join(other, on="id")
result = len(raw.toPandas().pipe(attach, dim.toPandas().set_index("id")))

# expect: same
# why: A helper annotated as Spark gives pandas to a keyed join.
from pyspark.sql import DataFrame
raw = spark.createDataFrame([(1, "a", "12", 2), (1, "b", "n/a", 1), (2, "c", "7", 3)], "id int, k string, v string, n int")
dim = spark.createDataFrame([(1, "x"), (3, "z")], "id int, label string")
def load(df) -> DataFrame:
    return df.toPandas()
def report(a, b):
    return load(a).join(b, on="id")
result = len(report(raw, dim.toPandas().set_index("id")))

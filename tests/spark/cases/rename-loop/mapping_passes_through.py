# expect: same --spark-version 4.0
# why: A filter reaches a name that only lasted from one rename to the next.
from pyspark.sql import functions as F
orders = spark.createDataFrame([(1, "a", 10, "5", " x "), (2, "a", None, "n/a", "y"), (3, "b", 30, "7", None)], "id int, shop string, net int, qty string, note string")
def rename(df, names):
    for old, new in names.items():
        df = df.withColumnRenamed(old, new)
    return df
result = rename(orders, {"net": "amount", "amount": "total"}).filter("amount > 10")

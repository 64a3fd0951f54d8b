# expect: same --spark-version 4.0
# why: A pandas Series has `items`, and its keys repeat.
import pandas as pd
from pyspark.sql import functions as F
orders = spark.createDataFrame([(1, "a", 10, "5", " x "), (2, "a", None, "n/a", "y"), (3, "b", 30, "7", None)], "id int, shop string, net int, qty string, note string")
names = pd.Series(["amount", "total"], index=["net", "net"])
for old, new in names.items():
    orders = orders.withColumnRenamed(old, new)
result = orders

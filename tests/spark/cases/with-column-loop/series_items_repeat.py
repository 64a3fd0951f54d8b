# expect: same
# why: A pandas Series has `items`, and its keys repeat.
import pandas as pd
from pyspark.sql import functions as F
orders = spark.createDataFrame([(1, "a", 10, "5", " x "), (2, "a", None, "n/a", "y"), (3, "b", 30, "7", None)], "id int, shop string, net int, qty string, note string")
factors = pd.Series([2, 3], index=["net", "net"])
for name, factor in factors.items():
    orders = orders.withColumn(name, F.col(name) * F.lit(int(factor)))
result = orders

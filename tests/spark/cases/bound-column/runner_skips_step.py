# expect: same
# why: A list of steps is run under `try`.
# needs: classic
from pyspark.sql import functions as F
orders = spark.createDataFrame([(1, "a", 10, "5", " x "), (2, "a", None, "n/a", "y"), (3, "b", 30, "7", None)], "id int, shop string, net int, qty string, note string")
def add_discount(df):
    return df.withColumn("due", df.net - df.discount)
def add_tax(df):
    return df.withColumn("tax", df.net / 5)
STEPS = [add_discount, add_tax]
for step in STEPS:
    try:
        orders = step(orders)
    except AttributeError:
        continue
result = orders

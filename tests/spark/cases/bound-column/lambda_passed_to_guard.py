# expect: same
# why: A helper runs the lambda under `try`.
# needs: classic
from pyspark.sql import functions as F
orders = spark.createDataFrame([(1, "a", 10, "5", " x "), (2, "a", None, "n/a", "y"), (3, "b", 30, "7", None)], "id int, shop string, net int, qty string, note string")
def attempt(build, fallback):
    try:
        return build()
    except AttributeError:
        return fallback
result = attempt(lambda: orders.filter(orders.discount > 0), orders)

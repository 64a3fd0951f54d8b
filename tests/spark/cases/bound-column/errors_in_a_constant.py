# expect: same
# why: The handler names its errors through a constant.
# needs: classic
from pyspark.sql import functions as F
orders = spark.createDataFrame([(1, "a", 10, "5", " x "), (2, "a", None, "n/a", "y"), (3, "b", 30, "7", None)], "id int, shop string, net int, qty string, note string")
SCHEMA_ERRORS = (AttributeError, KeyError)
def discounted(df):
    return df.filter(df.discount > 0).withColumn("a", F.lit(1))
def is_supported(df):
    try:
        discounted(df)
    except SCHEMA_ERRORS:
        return False
    return True
result = is_supported(orders)

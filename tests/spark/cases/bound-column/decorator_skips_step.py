# expect: same
# why: A decorator catches the AttributeError.
# needs: classic
from pyspark.sql import functions as F
orders = spark.createDataFrame([(1, "a", 10, "5", " x "), (2, "a", None, "n/a", "y"), (3, "b", 30, "7", None)], "id int, shop string, net int, qty string, note string")
def optional(step):
    def run(df):
        try:
            return step(df)
        except AttributeError:
            return df
    return run
@optional
def add_discount(df):
    return df.withColumn("due", df.net - df.discount)
result = add_discount(orders)

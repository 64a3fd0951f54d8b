# expect: same
# why: A decorator's filter would silently read the source column.
from pyspark.sql import functions as F
orders = spark.createDataFrame([(1, "a", 10, "5", " x "), (2, "a", None, "n/a", "y"), (3, "b", 30, "7", None)], "id int, shop string, net int, qty string, note string")
def only_a(step):
    def run(df):
        return step(df).filter(F.col("shop") == "A")
    return run
@only_a
def shape(df):
    return df.select("id", F.upper("shop").alias("shop")).withColumnRenamed("shop", "shop_code")
result = shape(orders)

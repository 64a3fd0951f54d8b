# expect: same
# why: The file's own `display` sorts on the old name.
from pyspark.sql import functions as F
orders = spark.createDataFrame([(1, "a", 10, "5", " x "), (2, "a", None, "n/a", "y"), (3, "b", 30, "7", None)], "id int, shop string, net int, qty string, note string")
def shape(df):
    return df.select("id", F.upper("shop").alias("code")).withColumnRenamed("code", "shop_code")
def display(df):
    return df.orderBy("code", "id").collect()
result = display(shape(orders))

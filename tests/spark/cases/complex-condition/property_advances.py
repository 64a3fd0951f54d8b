# expect: same
# why: A property changes what a later clause reads.
from pyspark.sql import functions as F
orders = spark.createDataFrame([(1, "a", 10, "5", " x "), (2, "a", None, "n/a", "y"), (3, "b", 30, "7", None)], "id int, shop string, net int, qty string, note string")
class Cursor:
    position = 0
    @property
    def batch(self):
        self.position += 1
        return orders
cursor = Cursor()
result = cursor.batch.filter((F.col("id") > cursor.position) & F.col("qty").isNotNull() & (F.col("shop") != "z") & (F.col("id") < 9))

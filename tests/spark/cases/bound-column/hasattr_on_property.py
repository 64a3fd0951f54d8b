# expect: same
# why: `getattr` with a default swallows the AttributeError.
# needs: classic
from pyspark.sql import DataFrame
from pyspark.sql import functions as F
orders = spark.createDataFrame([(1, "a", 10, "5", " x "), (2, "a", None, "n/a", "y"), (3, "b", 30, "7", None)], "id int, shop string, net int, qty string, note string")
class Feed:
    def __init__(self, df: DataFrame):
        self.df = df
    @property
    def discounted(self):
        df = self.df
        return df.filter(df.discount > 0).withColumn("a", F.lit(1))
result = getattr(Feed(orders), "discounted", orders)

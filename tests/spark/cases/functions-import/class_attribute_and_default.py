# expect: same
# why: A class's body reads the imported name before it assigns its own.
from pyspark.sql.functions import col, upper, round
orders = spark.createDataFrame([(1, "a", 10, "5", " x "), (2, "a", None, "n/a", "y"), (3, "b", 30, "7", None)], "id int, shop string, net int, qty string, note string")
class Rules:
    upper = staticmethod(upper)
    def run(self, df, round=round):
        return df.select(self.upper(col("shop")), round(col("net")))
result = Rules().run(orders)

# expect: same
# why: A `__getattr__` wrapper sees each call.
from pyspark.sql import DataFrame
from pyspark.sql import functions as F
orders = spark.createDataFrame([(1, "a", 10, "5", " x "), (2, "a", None, "n/a", "y"), (3, "b", 30, "7", None)], "id int, shop string, net int, qty string, note string")
class Audited:
    def __init__(self, df, added=()):
        self.inner, self.added = df, added
    def __getattr__(self, name):
        def step(*args):
            added = (args[0],) if name == "withColumn" else ()
            return Audited(getattr(self.inner, name)(*args), self.added + added)
        return step
def enrich(df):
    return df.withColumn("a", F.trim("note")).withColumn("b", F.lit(1)).withColumn("c", F.upper("shop"))
result = enrich(Audited(orders)).added

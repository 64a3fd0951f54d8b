# expect: same
# why: `transform` has a `self` of its own.
from pyspark.sql import functions as F
from pyspark.sql import DataFrame
sales = spark.createDataFrame([(1, "a", 10, "5", " x "), (2, "a", None, "n/a", "y"), (3, "b", -30, "7", None)], "id int, shop string, net int, qty string, note string")
def paid(df: DataFrame) -> DataFrame:
    return df.filter(F.col("id") > 1)
def tag(df, self=1):
    return df.withColumn("t", F.lit(self))
result = tag(paid(sales), self=2)


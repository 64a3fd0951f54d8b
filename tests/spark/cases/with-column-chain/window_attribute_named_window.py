# expect: same
# why: A window on self reads a column that an earlier step wrote.
from pyspark.sql import functions as F
from pyspark.sql import Window
class Job:
    def __init__(self):
        self.rankWindow = Window.partitionBy("k").orderBy("amount")
    def score(self, df):
        df = df.withColumn("amount", F.abs("amount"))
        df = df.withColumn("src", F.lit("web"))
        df = df.withColumn("rk", F.row_number().over(self.rankWindow))
        return df
result = Job().score(spark.createDataFrame([(1, -9), (1, 2)], "k int, amount int"))

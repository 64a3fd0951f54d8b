# expect: same
# why: A class that is passed on can be extended out of view.
from pyspark.sql import functions as F

class Base:
    COLS = ("p", "q")
    def run(self, spark):
        df = spark.createDataFrame([(1,)], "a int")
        for c in self.COLS:
            df = df.withColumn(c, F.lit(0))
        return df
result = type("Job", (Base,), {"COLS": ("p", "a")})().run(spark)

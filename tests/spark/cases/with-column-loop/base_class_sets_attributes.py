# expect: same
# why: The base class replaces the class's constant.
from pyspark.sql import functions as F

class Base:
    def __init__(self, **options):
        for k, v in options.items():
            setattr(self, k, v)
class Job(Base):
    COLS = ("p", "q")
    def run(self, spark):
        df = spark.createDataFrame([(1,)], "a int")
        for c in self.COLS:
            df = df.withColumn(c, F.lit(0))
        return df
result = Job(COLS=("p", "a")).run(spark)

# expect: same
# why: The instance has a list of its own, in which a name repeats.
from pyspark.sql import functions as F

class Config:
    scaled = ("a", "b")
    def load(self, cols):
        self.scaled = cols
cfg = Config()
cfg.load(["a", "b", "a"])
df = spark.createDataFrame([(1, 2, 3, "x-y")], "a int, b int, c int, s string")
for c in cfg.scaled:
    df = df.withColumn(c, F.col(c) * 2)
result = df

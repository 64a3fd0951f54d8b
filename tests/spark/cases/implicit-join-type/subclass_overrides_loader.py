# expect: same
# why: An override returns a pandas frame.
import pandas as pd
from pyspark.sql import functions as F
class Job:
    def load(self):
        return spark.range(2)
    def run(self, extra):
        return self.load().join(extra, on="id")
class LocalJob(Job):
    def load(self):
        return pd.DataFrame({"id": [0, 1]})
result = len(LocalJob().run(pd.DataFrame({"v": [5]})))

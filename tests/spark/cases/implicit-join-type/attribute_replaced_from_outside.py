# expect: same
# why: Other code assigns a pandas frame to the attribute.
import pandas as pd
from pyspark.sql import functions as F
class Report:
    def __init__(self):
        self.base = spark.range(2)
    def combined(self, extra):
        return self.base.join(extra, on="id")
report = Report()
report.base = report.base.toPandas()
result = len(report.combined(pd.DataFrame({"v": [5]})))

import pandas as pd
from operator import methodcaller
to_pandas = methodcaller("toPandas")
class Report:
    def __init__(self):
        self.sales = spark.range(2)
    def table(self, regions):
        self.sales = to_pandas(self.sales)
        return self.sales.join(regions, "id", how="inner")
result = Report().table(pd.DataFrame({"region": ["n"]}, index=[1])).to_dict("records")

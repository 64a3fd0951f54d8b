# expect: same --unsafe-fixes
# why: Assigning a select that only probes for a column would drop the other columns.
from pyspark.errors import AnalysisException

prices = spark.createDataFrame([(100, "EUR")], "cents int, currency string")
try:
    prices.select("currency")
except AnalysisException:
    print("no currency")
result = prices

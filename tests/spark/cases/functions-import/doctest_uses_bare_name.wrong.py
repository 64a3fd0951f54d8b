import doctest
from pyspark.sql import functions as F
def tidy(column):
    """
    >>> spark.createDataFrame([(" a ",)], "x string").select(tidy(col("x"))).first()[0]
    'a'
    """
    return F.trim(column)
def names(df):
    return df.select(tidy(F.col("x")))
runner = doctest.DocTestRunner(verbose=False)
for test in doctest.DocTestFinder().find(tidy, "tidy", module=False, globs=tidy.__globals__):
    runner.run(test, out=lambda text: None)
result = runner.failures

# expect: same
# why: An annotated parameter defaults to None.
from pyspark.sql import DataFrame
from pyspark.sql import functions as F
def paid(df: DataFrame):
    if df is None:
        df = spark.range(3)
    return spark.range(3).filter(F.col("id") > 0)
def taxed(df):
    return df.withColumn("tax", F.col("id") / 5)
def run(df: DataFrame = None):
    return taxed(paid(df))
result = run()

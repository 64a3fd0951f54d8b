# expect: same
# why: x
from pyspark.sql.functions import col
def f(df):
    a = df.select(col("id"))
    import pyspark.sql.functions as F
    return a.select(F.lit(1))
result = f(spark.range(1))

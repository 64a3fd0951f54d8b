# expect: same
# why: A guard makes the frame's repeated names harmless.
from pyspark.sql import functions as F

def f(df):
    for name in df.columns:
        df = df.withColumn(name, F.col(name) if name == "b" else F.lit(0))
    return df
result = f(spark.sql("select 1 a, 2 A, 3 b"))

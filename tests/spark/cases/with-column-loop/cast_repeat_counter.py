# expect: same
# why: Type from iterator.
from pyspark.sql import functions as F

def f(df, names, types):
    for name in names:
        df = df.withColumn(name, F.col(name).cast(types.pop(0)))
    return df
result = f(spark.sql("select 1.5 a"), ["a", "a"], ["int", "string"])

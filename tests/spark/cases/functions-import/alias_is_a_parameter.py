# expect: same
# why: A parameter named F would hide the module inside its function.
from pyspark.sql.functions import col


def hotter(df, F):
    return df.filter(col("id") > F)


result = hotter(spark.range(3), 1)

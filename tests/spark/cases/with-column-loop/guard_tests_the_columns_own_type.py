# expect: fixed
# why: A repeated name may pass the guard only once, which an idempotent step does not notice.
from pyspark.sql import functions as F

def as_text(df, names):
    for name in names:
        if dict(df.dtypes)[name] != "string":
            df = df.withColumn(name, F.col(name).cast("string"))
    return df


result = as_text(spark.createDataFrame([(1, "a")], "n int, s string"), ["n", "s", "n"])

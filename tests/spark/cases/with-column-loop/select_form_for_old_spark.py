# expect: fixed --unsafe-fixes --spark-version 3.2
# why: Below Spark 3.3 a select rebuilds the columns in their order.
from pyspark.sql import functions as F

def trim_all(df, names):
    for name in names:
        df = df.withColumn(name, F.trim(name))
    return df


result = trim_all(spark.createDataFrame([(" a", 1, "b ")], "x string, n int, y string"), ["y", "x"])

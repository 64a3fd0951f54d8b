# expect: reported
# why: With no sort key the window is the whole partition, and rejects a range frame.
from pyspark.sql import Window
from pyspark.sql import functions as F


def total(df, keys):
    return df.withColumn("total", F.sum("id").over(Window.partitionBy("id").orderBy(*keys)))


result = total(spark.range(3), [])

# expect: same
# why: A Column in a parameter may be a generator, which runs after the other columns of its projection.
from pyspark.sql import functions as F


def widen(df, items):
    return df.withColumn("item", items).withColumn("a", F.lit(1)).withColumn("b", F.col("id") + 1)


result = widen(spark.range(2), F.explode(F.array(F.lit(1), F.lit(2))))

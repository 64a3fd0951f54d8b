# expect: same
# why: Spark ignores the case of every letter, so the rename applies and `b` is not new.
from pyspark.sql import functions as F

df = spark.createDataFrame([(1, 2)], ["Été", "x"]).withColumnRenamed("été", "b")
for name in ["b", "c"]:
    df = df.withColumn(name, F.lit(1))
result = df

# expect: same
# why: A literal widens a decimal less than an int column does.
from pyspark.sql import functions as F

df = spark.sql("select cast(1.5 as decimal(10,2)) a, cast(2.5 as decimal(10,2)) b")
for name, weight in [("a", 2), ("b", 3)]:
    df = df.withColumn(f"{name}_weight", F.lit(weight))
    df = df.withColumn(f"{name}_score", F.col(name) / F.col(f"{name}_weight"))
result = df

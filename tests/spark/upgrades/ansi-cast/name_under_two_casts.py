# expect: fixed
# why: Any number of casts keep the name of their column or alias.
# target: spark4
from pyspark.sql import functions as F

sales = spark.createDataFrame([("1.5", "7.0"), ("n/a", "")], "net string, units string")
result = sales.select(F.col("net").cast("decimal(6,2)").cast("double"), F.col("units").alias("sold").cast("int"), F.col("net").alias("rough").cast("float"))

# expect: same
# why: `add` appends to the list that the `StructType` was given.
from pyspark.sql import functions as F

from pyspark.sql.types import *
FIELDS = [StructField("a", IntegerType())]
schema = StructType(FIELDS)
schema.add("p", IntegerType())
df = spark.createDataFrame([(1, 2)], StructType(FIELDS))
for c in ["p", "q"]:
    df = df.withColumn(c, F.lit(0))
result = df

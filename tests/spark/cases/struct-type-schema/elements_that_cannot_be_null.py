# expect: same
# why: DDL cannot say that an array's elements or a map's values are never null.
from pyspark.sql import types as T

TAGS = T.StructType([T.StructField("tags", T.ArrayType(T.StringType(), False))])
SIZES = T.StructType([
    T.StructField("sizes", T.MapType(T.StringType(), T.LongType(), valueContainsNull=False)),
])
result = [spark.createDataFrame([], TAGS).schema.json(), spark.createDataFrame([], SIZES).schema.json()]

# expect: fixed
# why: Each type and keyword-like name parses back to the same schema.
from pyspark.sql import types as T

SCHEMA = T.StructType([
    T.StructField("select", T.TimestampType(), True),
    T.StructField("b", T.MapType(T.StringType(), T.ArrayType(T.ByteType(), True))),
    T.StructField("c", T.DecimalType()),
    T.StructField("d", T.ShortType()),
    T.StructField("e", T.FloatType()),
    T.StructField("f", T.BinaryType()),
    T.StructField("g`", T.DateType(), nullable=False),
])
result = spark.createDataFrame([], SCHEMA).schema.json()

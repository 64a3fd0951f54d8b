# expect: same
# why: Unpacked arguments may say that a field is not nullable.
from pyspark.sql import types as T

required = {"nullable": False}
df = spark.createDataFrame([("x",)], T.StructType([T.StructField("a", T.StringType(), **required)]))
result = df.schema["a"].nullable

# expect: fixed
# why: Each name means the same class through the alias.
from pyspark.sql.types import *
from pyspark.sql.types import IntegerType as Int

schema = StructType([StructField("n", Int()), StructField("s", StringType())])
result = [spark.createDataFrame([(1, "a")], schema), schema.json()]

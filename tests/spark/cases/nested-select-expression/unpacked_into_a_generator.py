# expect: fixed
# why: An unpacked argument cannot be the value of an assignment.
from pyspark.sql import functions as F

df = spark.createDataFrame([(" a", "b ")], "x string, y string")
result = df.select(F.stack(*[F.lit(2), F.upper(F.trim("x")), F.upper(F.trim("y"))]).alias("tag"))

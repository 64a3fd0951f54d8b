# expect: same --unsafe-fixes
# why: An empty string inside an expression is an operand, and a null there would spread to the result.
from pyspark.sql import functions as F

people = spark.createDataFrame([("Ana", None)], "given string, family string")
people = people.withColumn("tag", F.concat("given", F.lit("")))
result = people.withColumn("family", F.coalesce("family", F.lit("UNKNOWN")))

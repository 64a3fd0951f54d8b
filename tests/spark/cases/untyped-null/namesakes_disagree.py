# expect: same --unsafe-fixes
# why: The name has two types in the file, and the first of them would change the type of the union.
from pyspark.sql import functions as F

ids = spark.range(1)
labelled = ids.withColumn("code", F.col("id").cast("string"))
numbered = ids.withColumn("code", F.col("id").cast("int"))
blank = ids.withColumn("code", F.lit(None))
result = [labelled, blank.unionByName(numbered)]

# expect: same
# why: The first use shares a line with the import.
from pyspark.sql import functions as F; result = spark.range(200).filter(F.col("id") > 100)

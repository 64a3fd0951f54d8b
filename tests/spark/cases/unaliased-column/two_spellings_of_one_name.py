# expect: same
# why: `avg` and `mean` generate one name, and the rename takes both columns.
from pyspark.sql import functions as F

result = spark.range(2).agg(F.avg("id"), F.mean("id")).withColumnRenamed("avg(id)", "middle")

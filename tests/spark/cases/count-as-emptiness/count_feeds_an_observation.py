# expect: reported
# why: An observation sees only the rows that are evaluated.
from pyspark.sql import Observation
from pyspark.sql import functions as F

seen = Observation()
rows = spark.range(50).observe(seen, F.count("id").alias("n"))
result = [rows.count() > 0, seen.get]

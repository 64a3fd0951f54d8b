# expect: same
# why: A bound column is looked up when it is built, so it cannot move above its guard.
from pyspark.sql import functions as F

rows = spark.range(2)
result = rows.select(F.upper(F.trim(rows["code"])).alias("code")) if "code" in rows.columns else rows

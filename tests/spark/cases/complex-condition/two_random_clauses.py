# expect: same
# why: Each `rand` has a seed of its own; with one variable for both, no row could pass.
from pyspark.sql import functions as F

rows = spark.range(200)
kept = rows.filter(
    (F.col("id") > F.rand() * 200)
    & ~(F.col("id") > F.rand() * 200)
    & F.col("id").isNotNull()
    & (F.col("id") != 0)
)
result = kept.count() > 0

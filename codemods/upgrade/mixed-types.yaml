summary: Branches, lists or unions that mix text with numbers or dates.
why: |
  Where such types met, Spark 3.5 chose text. Spark 4 chooses the other type, so "00412" becomes
  412. A float beside an integer now becomes a double.

  It is found only where the types are known.
safety: safe
harm: wrong-results
examples:
  - before: |
      from pyspark.sql import functions as F

      sales = sales.withColumn("zip", F.coalesce(F.trim("zip"), F.lit(0)))
    after: |
      from pyspark.sql import functions as F

      sales = sales.withColumn("zip", F.coalesce(F.trim("zip"), F.lit("0")))
leaves:
  - because: Both are text.
    code: |
      from pyspark.sql import functions as F

      sales = sales.withColumn("zip", F.coalesce(F.trim("zip"), F.lit("0")))

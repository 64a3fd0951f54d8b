summary: Another function that raises on Spark 4.
why: |
  `make_date`, `make_timestamp` and `parse_url` have a `try_` form from Spark 4.0. `elt`, `encode`
  and `decode` have none.
safety: safe
harm: failure
examples:
  - spark-version: "4.1"
    before: |
      from pyspark.sql import functions as F

      sales = sales.withColumn("site", F.parse_url("referrer", F.lit("HOST")))
    after: |
      from pyspark.sql import functions as F

      sales = sales.withColumn("site", F.try_parse_url("referrer", F.lit("HOST")))
leaves:
  - because: UTF-8 holds any text.
    code: |
      from pyspark.sql import functions as F

      sales = sales.withColumn("raw", F.encode("note", "UTF-8"))

summary: A `select` followed by `withColumnRenamed`.
why: |
  A `select` states the schema, and a rename straight after it makes that statement untrue. An
  `alias` says it once.
safety: safe
examples:
  - before: |
      from pyspark.sql import functions as F

      staff = raw.select("id", "nm").withColumnRenamed("nm", "name")
    after: |
      from pyspark.sql import functions as F

      staff = raw.select("id", F.col("nm").alias("name"))
leaves:
  - because: A `select` with `*` does not list the column.
    code: |
      staff = raw.select("*").withColumnRenamed("nm", "name")

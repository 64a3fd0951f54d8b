summary: Star or bare-name imports of `pyspark.sql.types`.
why: |
  One alias replaces an import list that grows with every type, and shows where each name comes
  from.
phase: imports
safety: safe
examples:
  - before: |
      from pyspark.sql.types import LongType

      rows = rows.withColumn("n", F.col("n").cast(LongType()))
    after: |
      from pyspark.sql import types as T

      rows = rows.withColumn("n", F.col("n").cast(T.LongType()))
leaves:
  - because: One consistent alias is kept.
    code: |
      import pyspark.sql.types as st

      rows = rows.withColumn("n", F.col("n").cast(st.LongType()))

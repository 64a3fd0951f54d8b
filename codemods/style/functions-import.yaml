summary: Star or bare-name imports of `pyspark.sql.functions`, or mixed aliases.
why: |
  Imported by name, Spark's `sum`, `max` and `round` hide Python's, and `col` collides with the
  usual loop variable. Behind one alias, every Spark function is recognisable.
phase: imports
safety: safe
options:
  alias: {default: "", about: "The alias that every file must use. When empty, a file keeps the one that it uses most, or gets `F`."}
examples:
  - before: |
      from pyspark.sql.functions import col, sum

      totals = sales.groupBy("shop").agg(sum(col("net")).alias("net"))
    after: |
      from pyspark.sql import functions as F

      totals = sales.groupBy("shop").agg(F.sum(F.col("net")).alias("net"))
leaves:
  - because: One consistent alias is kept.
    code: |
      import pyspark.sql.functions as sf

      sales = sales.filter(sf.col("net") > 0)

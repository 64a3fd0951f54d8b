summary: "`size` of a column that may be null."
why: |
  The size of null was -1, and is null in ANSI mode. Filters and sums change with no error.
safety: safe
harm: wrong-results
examples:
  - before: |
      from pyspark.sql import functions as F

      tagged = sales.filter(F.size("tags") != 0)
    after: |
      from pyspark.sql import functions as F

      tagged = sales.filter(F.coalesce(F.size("tags"), F.lit(-1)) != 0)
leaves:
  - because: Both -1 and null fail the filter.
    code: |
      from pyspark.sql import functions as F

      tagged = sales.filter(F.size("tags") > 0)
  - because: Both fail the join.
    code: |
      from pyspark.sql import functions as F

      tagged = sales.join(shops, F.size("tags") > 0, "left")

summary: An index that may be past the end of an array.
why: |
  In ANSI mode such an index raises. `get` and `try_element_at` give null.
safety: safe
harm: failure
examples:
  - before: |
      from pyspark.sql import functions as F

      sales = sales.withColumn("aisle", F.split("shelf", "-")[1])
      sales = sales.withColumn("last_tag", F.element_at("tags", -1))
    after: |
      from pyspark.sql import functions as F

      sales = sales.withColumn("aisle", F.get(F.split("shelf", "-"), 1))
      sales = sales.withColumn("last_tag", F.try_element_at("tags", F.lit(-1)))
leaves:
  - because: Split text always has a first part.
    code: |
      from pyspark.sql import functions as F

      sales = sales.withColumn("floor", F.split("shelf", "-")[0])

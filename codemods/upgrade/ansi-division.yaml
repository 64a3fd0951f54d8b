summary: A division by a column that may be zero.
why: |
  In ANSI mode a division by zero raises. `nullif` keeps the null, for text as for numbers;
  `try_divide` would misread "7.5".
safety: safe
harm: failure
examples:
  - before: |
      from pyspark.sql import functions as F

      sales = sales.withColumn("price", F.col("net") / F.col("units"))
    after: |
      from pyspark.sql import functions as F

      sales = sales.withColumn("price", F.col("net") / F.nullif(F.col("units"), F.lit(0.0)))
leaves:
  - because: A `when` rules out zero.
    code: |
      from pyspark.sql import functions as F

      price = F.when(F.col("units") != 0, F.col("net") / F.col("units"))
  - because: The divisor is a number of Python's.
    code: |
      from pyspark.sql import functions as F

      sales = sales.withColumn("dozens", F.col("units") / 12)

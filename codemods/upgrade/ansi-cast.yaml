summary: A cast that raises on Spark 4 where it gave null.
why: |
  In ANSI mode a cast raises on a value that does not fit. `try_cast` gives null, as the cast did.

  Spark 3.5 has `try_cast` only in SQL. For that target, only the cast of a named column is
  rewritten.
safety: safe
harm: failure
examples:
  - spark-version: "4.1"
    before: |
      from pyspark.sql import functions as F

      sales = sales.withColumn("net", F.trim("net").cast("double"))
    after: |
      from pyspark.sql import functions as F

      sales = sales.withColumn("net", F.trim("net").try_cast("double"))
  - about: While Spark 3.5 must still run it
    before: |
      from pyspark.sql import functions as F

      sales = sales.withColumn("net", F.col("net").cast("double"))
    after: |
      from pyspark.sql import functions as F

      sales = sales.withColumn("net", F.expr("try_cast(net as double)"))
  - about: A name that Spark made up is kept
    spark-version: "4.1"
    before: |
      from pyspark.sql import functions as F

      totals = sales.select(F.trim("net").cast("double"))
    after: |
      from pyspark.sql import functions as F

      totals = sales.select(
          F.trim("net").try_cast("double").alias("CAST(trim(net) AS DOUBLE)")
      )
leaves:
  - because: The value always fits.
    code: |
      from pyspark.sql import functions as F

      sales = sales.withColumn("letters", F.length("shop").cast("double"))

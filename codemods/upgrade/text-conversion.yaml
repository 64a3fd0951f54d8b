summary: Text that is used as a number or a date.
why: |
  Spark 3.5 read text in arithmetic as a double, and bad text as null. Spark 4 reads it as a long
  beside an integer, and raises on bad text.

  It is found only where the column is known to be text.
safety: safe
harm: wrong-results
examples:
  - before: |
      from pyspark.sql import functions as F

      sales = spark.createDataFrame(rows, "units string")
      sales = sales.withColumn("pairs", F.col("units") * 2)
    after: |
      from pyspark.sql import functions as F

      sales = spark.createDataFrame(rows, "units string")
      sales = sales.withColumn("pairs", F.expr("try_cast(units as double)") * 2)
  - about: A test that every column gets
    before: |
      from pyspark.sql import functions as F

      sales = spark.table("sales")
      for name in sales.columns:
          sales = sales.withColumn(name, F.when(F.col(name) == "", None).otherwise(F.col(name)))
    after: |
      from pyspark.sql import functions as F

      sales = spark.table("sales")
      for name in sales.columns:
          sales = sales.withColumn(
              name, F.when(F.col(name).cast("string") == "", None).otherwise(F.col(name))
          )
leaves:
  - because: The column's type is not known.
    code: |
      from pyspark.sql import functions as F

      sales = sales.withColumn("pairs", F.col("units") * 2)

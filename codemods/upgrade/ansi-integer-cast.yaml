summary: A cast to an integer type that raises on Spark 4.
why: |
  Spark 3.5 read "7.0" as 7. Spark 4 raises, and `try_cast` would lose the value as null.

  Text loses its fraction first. Any other column goes through one generated function. Both need
  Spark 4.0.
safety: safe
harm: failure
examples:
  - about: Text
    spark-version: "4.1"
    before: |
      from pyspark.sql import functions as F

      sales = sales.withColumn("units", F.trim("units").cast("int"))
    after: |
      from pyspark.sql import functions as F

      TEXT_WITH_FRACTION = r"^([\x00-\x20\x7f]*[+-]?)(\d*)\.\d*[\x00-\x20\x7f]*\z"

      sales = sales.withColumn(
          "units",
          F.regexp_replace(F.trim("units"), TEXT_WITH_FRACTION, "$10$2").try_cast("int"),
      )
  - about: A column of unknown type
    spark-version: "4.1"
    before: |
      from pyspark.sql import functions as F

      sales = sales.withColumn("units", F.col("units").cast("int"))
    after: |
      from pyspark.sql import functions as F


      def lenient_int(column):
          """Cast to int as Spark 3.5 did, without ANSI mode."""
          fraction = r"^([\x00-\x20\x7f]*[+-]?)(\d*)\.\d*[\x00-\x20\x7f]*\z"
          text = F.regexp_replace(column.cast("string"), fraction, "$10$2").try_cast("int")
          kind, real = F.typeof(column), column.cast("double")
          return (
              F.when(kind == "string", text)
              .when(
                  ~kind.isin("float", "double"),
                  F.shiftright(F.shiftleft(column.cast("long"), 32), 32).cast("int"),
              )
              .when(F.isnan(real), 0)
              .when(real >= 2**31 - 1, 2**31 - 1)
              .when(real <= -(2**31), -(2**31))
              .otherwise(real.cast("int"))
          )


      sales = sales.withColumn("units", lenient_int(F.col("units")))
leaves:
  - because: A boolean always fits.
    code: |
      from pyspark.sql import functions as F

      sales = sales.withColumn("lacks_net", F.col("net").isNull().cast("int"))

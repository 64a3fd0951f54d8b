summary: Parsing a date or a time, which raises on Spark 4 where it gave null.
why: |
  In ANSI mode `to_date`, `to_timestamp` and `unix_timestamp` raise on text that they cannot read.
safety: safe
harm: failure
examples:
  - spark-version: "4.1"
    before: |
      from pyspark.sql import functions as F

      sales = sales.withColumn("day", F.to_date("day", "dd/MM/yyyy"))
    after: |
      from pyspark.sql import functions as F

      sales = sales.withColumn("day", F.try_to_date("day", "dd/MM/yyyy"))
  - about: While Spark 3.5 must still run it
    before: |
      from pyspark.sql import functions as F

      sales = sales.withColumn("day", F.to_date("day", "dd/MM/yyyy"))
      sales = sales.withColumn("second", F.unix_timestamp("paid_at"))
    after: |
      from pyspark.sql import functions as F

      sales = sales.withColumn(
          "day", F.try_to_timestamp("day", F.lit("dd/MM/yyyy")).cast("date")
      )
      sales = sales.withColumn(
          "second",
          F.unix_timestamp(F.try_to_timestamp("paid_at", F.lit("yyyy-MM-dd HH:mm:ss"))),
      )
leaves:
  - because: It is a timestamp already.
    code: |
      from pyspark.sql import functions as F

      sales = sales.withColumn("day", F.to_date(F.current_timestamp()))
      sales = sales.withColumn("month", F.to_date(F.date_trunc("month", "day")))

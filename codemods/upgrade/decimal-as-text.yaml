summary: A decimal with many places that becomes text.
why: |
  Spark 3.5 wrote zero and tiny decimals with an exponent, and Spark 4 does not. Keys and hashes
  made of that text change.
safety: safe
harm: wrong-results
examples:
  - before: |
      from pyspark.sql import functions as F

      sales = spark.createDataFrame(rows, "rate decimal(20,10)")
      sales = sales.withColumn("key", F.col("rate").cast("string"))
    after: |
      from pyspark.sql import functions as F

      sales = spark.createDataFrame(rows, "rate decimal(20,10)")
      sales = sales.withColumn(
          "key", F.when(F.col("rate").isNotNull(), F.format_string("%s", F.col("rate")))
      )
leaves:
  - because: Up to six places were never written with an exponent.
    code: |
      from pyspark.sql import functions as F

      sales = spark.createDataFrame(rows, "net decimal(9,2)")
      sales = sales.withColumn("key", F.col("net").cast("string"))

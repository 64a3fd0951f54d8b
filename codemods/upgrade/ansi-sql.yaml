summary: A cast, division, index, date or size in SQL text that Spark 4 changes.
why: |
  SQL strings and notebooks' SQL cells change as the DataFrame API does, and get the same repairs.

  Types are not followed through SQL. So a cast to an integer has only an unsafe fix, and
  conversions of text are not found.
safety: safe
harm: failure
examples:
  - before: |
      prices = spark.sql("SELECT CAST(net AS DOUBLE) / units AS price FROM sales")
    after: |
      prices = spark.sql(
          "SELECT TRY_CAST(net AS DOUBLE) / NULLIF(units, 0.0) AS price FROM sales"
      )
leaves:
  - because: Nothing in it can fail.
    code: |
      dozens = spark.sql("SELECT CAST(id AS STRING) AS id, units / 12 AS dozens FROM sales")

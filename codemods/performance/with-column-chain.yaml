summary: Three or more independent `withColumn` calls in a row.
why: |
  Each call adds a projection and makes Spark analyse the plan again. One `withColumns` is
  analysed once, and shows that its columns do not depend on each other.
harm: slowness
phase: merges
safety: safe
options:
  min-calls: {default: 3, about: The fewest calls worth merging.}
examples:
  - before: |
      orders = orders.withColumn("total", F.col("price") * F.col("qty"))
      orders = orders.withColumn("status", F.trim("status"))  # padded by the export
      orders = orders.withColumn("day", F.to_date("placed_at"))
      orders = orders.withColumn("tax", F.col("total") / 5)
    after: |
      orders = orders.withColumns(
          {
              "total": F.col("price") * F.col("qty"),
              "status": F.trim("status"),  # padded by the export
              "day": F.to_date("placed_at"),
          }
      )
      orders = orders.withColumn("tax", F.col("total") / 5)
  - about: Each comment stays with its column
    before: |
      def tidy(calls):
          # as dialled
          calls = calls.withColumn("number", F.trim("raw_number"))
          # billed by the minute
          calls = calls.withColumn("minutes", F.ceil(F.col("seconds") / 60))
          calls = calls.withColumn("day", F.to_date("started_at"))
          return calls
    after: |
      def tidy(calls):
          calls = calls.withColumns(
              {
                  # as dialled
                  "number": F.trim("raw_number"),
                  # billed by the minute
                  "minutes": F.ceil(F.col("seconds") / 60),
                  "day": F.to_date("started_at"),
              }
          )
          return calls
leaves:
  - because: Each step reads the one before.
    code: |
      x = df.withColumn("a", F.lit(1)).withColumn("b", F.col("a")).withColumn("c", F.col("b"))

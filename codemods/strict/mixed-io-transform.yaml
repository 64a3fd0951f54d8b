summary: One function that reads or writes and also holds business logic.
why: |
  Logic that takes frames and returns frames can be tested with a few rows. Mixed with a read or a
  write, it needs real storage.
skip-tests: true
options:
  min-steps: {default: 3, about: "The fewest filters, joins, derivations and aggregations that count as logic."}
examples:
  - before: |
      def late_fees(path):
          loans = spark.read.parquet(path).filter(F.col("late")).join(members, "id")
          return loans.withColumn("fee", F.col("days") * rate)
leaves:
  - because: It only connects the steps.
    code: |
      def run(path):
          late_fees(spark.read.parquet(path)).write.parquet(out)

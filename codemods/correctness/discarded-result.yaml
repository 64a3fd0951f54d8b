summary: A transformation used as a statement.
why: |
  A DataFrame never changes in place. The statement builds a new frame and throws it away, so the
  step that its author meant does not happen.
harm: wrong-results
skip-tests: true
safety: unsafe
examples:
  - unsafe: true
    before: |
      prices.withColumn("cents", F.col("euros") * 100)
    after: |
      prices = prices.withColumn("cents", F.col("euros") * 100)
leaves:
  - because: "`cache` and `persist` do act in place."
    code: |
      prices = spark.table("prices")
      prices.cache()

summary: A money column multiplied by a float.
why: |
  A decimal times a float is a double, which cannot hold most amounts of cents exactly, so totals
  drift.
harm: wrong-results
examples:
  - before: |
      gross = F.col("net_price") * 1.2
leaves:
  - because: The result is cast to decimal.
    code: |
      gross = (F.col("net_price") * 1.2).cast("decimal(12,2)")

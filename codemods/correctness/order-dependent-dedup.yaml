summary: "`orderBy` then `dropDuplicates(subset)`, to keep the latest row."
why: |
  Spark does not promise which duplicate it keeps, so this can pass every small test and still
  keep an old row in production. Number the rows of each key with
  `F.row_number().over(Window.partitionBy(keys).orderBy(order))` and keep number 1.
harm: wrong-results
examples:
  - before: |
      latest = prices.orderBy(F.desc("at")).dropDuplicates(["sku"])
leaves:
  - because: Whole rows that are equal need no order.
    code: |
      latest = prices.orderBy("at").dropDuplicates()

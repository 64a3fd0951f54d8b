summary: A frame joined to its own `groupBy`.
why: |
  The frame is computed twice, once for each side. A window gives each row its group's aggregate
  in one pass.
harm: slowness
examples:
  - before: |
      sales = spark.table("sales")
      totals = sales.groupBy("shop").agg(F.sum("net").alias("total"))
      shares = sales.join(totals, "shop")
leaves:
  - because: The aggregate is of another frame.
    code: |
      sales = spark.table("sales")
      totals = refunds.groupBy("shop").count()
      shares = sales.join(totals, "shop")
  - because: The result is only looked at.
    code: |
      loans = spark.table("loans")
      loans.join(loans.groupBy("branch").count(), "branch").show()
  - because: A distinct count has no window form.
    code: |
      loans = spark.table("loans")
      readers = loans.groupBy("branch").agg(F.countDistinct("member").alias("readers"))
      loans = loans.join(readers, "branch")

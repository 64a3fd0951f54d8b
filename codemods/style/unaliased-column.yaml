summary: A derived column in `select` or `agg` that keeps its generated name.
why: |
  A generated name such as `sum(amount)` needs quoting to be read, and changes whenever the
  expression does.
safety: safe
examples:
  - about: Where a rename follows
    before: |
      totals = sales.groupBy("shop").agg(F.sum("net")).withColumnRenamed("sum(net)", "total")
    after: |
      totals = sales.groupBy("shop").agg(F.sum("net").alias("total"))
  - about: Elsewhere
    unsafe: true
    before: |
      totals = sales.groupBy("shop").agg(F.sum("net"))
    after: |
      totals = sales.groupBy("shop").agg(F.sum("net").alias("sum_net"))
leaves:
  - because: The result is only shown or collected.
    code: |
      total = sales.agg(F.sum("net")).collect()[0][0]
  - because: The caller has asked for Spark's name.
    code: |
      def total(df, alias=None):
          if alias is None:
              return df.agg(F.sum("price"))
          return df.agg(F.sum("price").alias(alias))

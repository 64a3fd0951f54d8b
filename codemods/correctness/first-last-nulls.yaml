summary: "`first` or `last` over a window without `ignorenulls`."
why: |
  By default they return the null if the first or last row has one, which is rarely what filling a
  gap means. An explicit `ignorenulls=False` records the choice.
harm: wrong-results
message: this returns null when the row that it picks has one; pass `ignorenulls`
pattern: F.first($C).over($W)
rewrite: F.first($C, ignorenulls=True).over($W)
variants:
  - pattern: F.last($C).over($W)
    rewrite: F.last($C, ignorenulls=True).over($W)
risk: skips nulls, which changes the result
safety: unsafe
examples:
  - unsafe: true
    before: |
      latest = F.last("price").over(so_far)
    after: |
      latest = F.last("price", ignorenulls=True).over(so_far)
leaves:
  - because: The author has decided.
    code: |
      latest = F.last("price", ignorenulls=False).over(so_far)
  - because: A frame of one row asks for that row.
    code: |
      before = F.first("price").over(Window.orderBy("day").rowsBetween(-1, -1))
  - because: A filter has removed the nulls.
    code: |
      by_day = Window.partitionBy("branch").orderBy("day")
      visits = visits.filter(F.col("reader").isNotNull()).withColumn("opener", F.first("reader").over(by_day))

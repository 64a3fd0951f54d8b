summary: An aggregate, `first` or `last` over an ordered window with no frame.
why: |
  Ordering a window silently narrows it to the rows up to the current one, so an aggregate becomes
  a running one. The fix states the frame that Spark uses.

  For `first`, `last`, `min`, `max` and `count`, the whole partition is as likely to have been meant, and
  stating the default would make an accident look intended. Unless the column's name says that it runs,
  the fix gives them the whole partition instead, and is unsafe.
harm: wrong-results
safety: safe
examples:
  - before: |
      by_day = Window.partitionBy("account").orderBy("day")
      payments = payments.withColumn("balance", F.sum("amount").over(by_day))
    after: |
      by_day = (
          Window.partitionBy("account")
          .orderBy("day")
          .rangeBetween(Window.unboundedPreceding, Window.currentRow)
      )
      payments = payments.withColumn("balance", F.sum("amount").over(by_day))
  - about: A value that was probably meant for the whole partition
    unsafe: true
    before: |
      by_day = Window.partitionBy("patient").orderBy("day")
      sex = F.first("sex", ignorenulls=True).over(by_day)
    after: |
      by_day = Window.partitionBy("patient").orderBy("day")
      sex = F.first("sex", ignorenulls=True).over(
          by_day.rangeBetween(Window.unboundedPreceding, Window.unboundedFollowing)
      )
leaves:
  - because: Ranking functions, `lag` and `lead` take no frame.
    code: |
      payments = payments.withColumn("n", F.row_number().over(Window.partitionBy("account").orderBy("day")))
  - because: The first value of the sort key is the same in any frame.
    code: |
      earliest = F.first("day").over(Window.partitionBy("shop").orderBy("day"))

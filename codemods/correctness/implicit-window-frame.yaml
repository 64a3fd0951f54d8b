summary: An aggregate, `first` or `last` over an ordered window with no frame.
why: |
  Ordering a window silently narrows it to the rows up to the current one, so a `sum`, `max` or
  `last` becomes a running one. The fix states the frame that Spark uses. Check each running
  `max`, `min` and `last`: was the whole partition meant?
harm: wrong-results
safety: safe
examples:
  - before: |
      by_day = Window.partitionBy("account").orderBy("day")
      payments = payments.withColumn("balance", F.sum("amount").over(by_day))
    after: |
      by_day = (
          Window
          .partitionBy("account")
          .orderBy("day")
          .rangeBetween(Window.unboundedPreceding, Window.currentRow)
      )
      payments = payments.withColumn("balance", F.sum("amount").over(by_day))
  - about: Aggregates that share a window with a ranking function get one of their own
    before: |
      def standings(games):
          season = Window.partitionBy("team").orderBy("day")
          return games.select(
              F.row_number().over(season).alias("game"),
              F.sum("goals").over(season).alias("scored"),
              F.sum("points").over(season).alias("earned"),
          )
    after: |
      def standings(games):
          season = Window.partitionBy("team").orderBy("day")
          running_season = season.rangeBetween(Window.unboundedPreceding, Window.currentRow)
          return games.select(
              F.row_number().over(season).alias("game"),
              F.sum("goals").over(running_season).alias("scored"),
              F.sum("points").over(running_season).alias("earned"),
          )
leaves:
  - because: Ranking functions, `lag` and `lead` take no frame.
    code: |
      payments = payments.withColumn("n", F.row_number().over(Window.partitionBy("account").orderBy("day")))
  - because: The first value of the sort key is the same in any frame.
    code: |
      earliest = F.first("day").over(Window.partitionBy("shop").orderBy("day"))

summary: A window with no partition.
why: |
  Spark moves every row to a single task to compute it, so the job runs on one core and can run
  out of memory.
harm: slowness
examples:
  - before: |
      events = events.withColumn("position", F.row_number().over(Window.orderBy("at")))
leaves:
  - because: An aggregate is usually small.
    code: |
      shops = sales.groupBy("shop").count().withColumn("rank", F.rank().over(Window.orderBy("count")))
  - because: Every row goes to the driver next.
    code: |
      report = days.withColumn("before", F.lag("loans").over(Window.orderBy("day"))).toPandas()
  - because: Every row goes on to the driver, so they fit in one task.
    code: |
      def running_total(sales):
          running = sales.withColumn("so_far", F.sum("amount").over(Window.orderBy("day")))
          running.show()
          return running.select("day", "so_far").toPandas()

summary: Aggregation, deduplication or a join of streams whose state no watermark bounds.
why: |
  Spark keeps state for every key until a watermark lets it go, and a watermark alone is not
  enough: its time column must be among the keys, or in the join condition. Changing the keys needs a
  new checkpoint.
harm: failure
skip-tests: true
examples:
  - before: |
      events = spark.readStream.table("events")
      unique = events.withWatermark("at", "1 hour").dropDuplicates(["id"])
  - about: Two streams
    before: |
      events = spark.readStream.table("events")
      both = events.join(spark.readStream.table("clicks"), "id", "inner")
leaves:
  - because: The keys include a window of the watermark's column.
    code: |
      events = spark.readStream.table("events")
      counts = events.withWatermark("at", "1 hour").groupBy(F.window("at", "5 minutes")).count()
  - because: A join with a static frame holds no state.
    code: |
      events = spark.readStream.table("events")
      both = events.join(spark.table("shops"), "shop", "inner")
  - because: A pipeline's table is aggregated in complete mode.
    code: |
      import dlt

      totals = dlt.read_stream("orders").groupBy("shop").count()

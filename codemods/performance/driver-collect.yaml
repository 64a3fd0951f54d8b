summary: "`collect`, `toPandas` or `toLocalIterator` on a frame that nothing bounds."
why: |
  Every row goes to one process. That works until the data grows, and then the driver runs out of
  memory.
harm: failure
skip-tests: true
safety: unsafe
examples:
  - before: |
      trips = spark.read.parquet(path).toPandas()
  - about: For one row
    unsafe: true
    before: |
      newest = trips.orderBy("at").collect()[0]
    after: |
      newest = trips.orderBy("at").first()
leaves:
  - because: A `limit`, an aggregation or a `distinct` bounds it.
    code: |
      sample = spark.read.parquet(path).limit(100).toPandas()
  - because: A table of codes is small.
    code: |
      genres = spark.table("reference.genres").collect()
  - because: Its name says that it holds a few figures.
    code: |
      def area_under_curve(metrics):
          return metrics.select("auc").collect()[0]

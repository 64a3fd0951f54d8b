summary: "`cache` or `persist` of a local frame that is used at most once."
why: |
  A cache pays off on the second use. With only one, Spark stores the data for nothing.
harm: slowness
skip-tests: true
safety: unsafe
examples:
  - unsafe: true
    before: |
      def export(path):
          trips = spark.table("trips").distinct().cache()
          trips.write.parquet(path)
    after: |
      def export(path):
          trips = spark.table("trips").distinct()
          trips.write.parquet(path)
leaves:
  - because: The frame is returned, so its uses are unknown.
    code: |
      def load():
          trips = spark.table("trips").cache()
          return trips

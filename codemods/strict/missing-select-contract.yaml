summary: A transform that neither opens nor closes with a `select`.
why: |
  A `select` at either end states the columns that a transform needs or gives, so a change
  upstream cannot pass through unnoticed.
phase: merges
safety: safe
examples:
  - before: |
      def visits_by_page(visits):
          return visits.groupBy("page").count()


      visits_by_page(spark.table("visits")).show()
    after: |
      def visits_by_page(visits):
          return visits.groupBy("page").count().select("page", "count")


      visits_by_page(spark.table("visits")).show()
  - about: A caller that is not in view could filter on an aggregate, which a `select` would hide.
    unsafe: true
    before: |
      def visits_by_page(visits):
          return visits.groupBy("page").count()
    after: |
      def visits_by_page(visits):
          return visits.groupBy("page").count().select("page", "count")
leaves:
  - because: A function that only filters keeps the schema that it was given.
    code: |
      def long_visits(visits):
          return visits.filter(F.col("seconds") > limit)

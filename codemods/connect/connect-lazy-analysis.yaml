summary: A test for a table or a column that Spark Connect does not make in time.
why: |
  Connect checks a frame only when its columns or rows are asked for. A `try` that ends before then
  catches nothing.
safety: safe
harm: wrong-results
examples:
  - before: |
      from pyspark.errors import AnalysisException

      try:
          trips = spark.table("trips")
      except AnalysisException:
          trips = None
    after: |
      from pyspark.errors import AnalysisException

      try:
          trips = spark.table("trips")
          trips.schema  # Spark Connect raises only once it is asked.
      except AnalysisException:
          trips = None
  - about: "`hasattr`"
    before: |
      trips = spark.table("trips")
      is_priced = hasattr(trips, "fare")
    after: |
      trips = spark.table("trips")
      is_priced = "fare" in trips.columns
leaves:
  - because: An action runs inside the `try`.
    code: |
      try:
          total = spark.table("trips").count()
      except Exception:
          total = 0

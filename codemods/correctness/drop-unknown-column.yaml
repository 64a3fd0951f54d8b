summary: "`drop` or a rename of a name that the frame is known to lack."
why: |
  Both do nothing when the column is missing, so a misspelt name goes unnoticed and the column
  stays.
harm: wrong-results
skip-tests: true
examples:
  - before: |
      staff = spark.table("staff").select("id", "salary").drop("salery")
leaves:
  - because: The frame's columns are not in view.
    code: |
      staff = spark.table("staff").drop("salery")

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
  - because: An item of a dict is a whole frame, whose columns are not in view.
    code: |
      from pyspark.sql import DataFrame


      def public_staff(tables: dict[str, DataFrame]):
          return tables["staff"].drop("salary")

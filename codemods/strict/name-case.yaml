summary: A new column or a DataFrame variable that is not snake_case.
why: |
  Spark matches column names without case while Python and many stores do not, so mixed styles
  make near-duplicates. Only a local variable is renamed safely.
phase: merges
safety: safe
examples:
  - before: |
      def count_loans():
          openLoans = spark.table("loans")
          return openLoans.count()
    after: |
      def count_loans():
          open_loans = spark.table("loans")
          return open_loans.count()
  - about: A column
    before: |
      loans = loans.withColumn("DueWeek", F.weekofyear("due_on"))
leaves:
  - because: Overwriting a column makes no new name.
    code: |
      loans = loans.withColumn("DueOn", F.to_date("DueOn"))

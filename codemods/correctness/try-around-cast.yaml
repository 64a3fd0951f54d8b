summary: "`try` around a cast, which it cannot catch."
why: |
  A cast only extends the plan. A bad value shows at a later action, outside the `try`: as an
  error in ANSI mode, and otherwise as a null or, on overflow, a wrong number.
harm: failure
examples:
  - before: |
      try:
          rows = rows.withColumn("n", F.col("n").cast("int"))
      except ValueError:
          pass
leaves:
  - because: An action inside the `try` does run the cast.
    code: |
      try:
          rows.withColumn("n", F.col("n").cast("int")).collect()
      except Exception:
          pass

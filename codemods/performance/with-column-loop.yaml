summary: "`withColumn` accumulated in a loop or a `reduce`."
why: |
  Every `withColumn` adds a projection and makes Spark analyse the whole plan again, so the time
  to build the plan grows much faster than the number of columns. One projection is analysed once.

  The fix is a `select` where the frame's columns are known and every name is new. Elsewhere it is
  `withColumns`, which replaces an existing column in place where `select("*", ...)` would add a
  second one. An empty dict is guarded, because Spark Connect rejects it.
harm: slowness
phase: merges
safety: safe
options:
  form:
    default: auto
    choices: [auto, select]
    about: "`select` never uses `withColumns`, and is unsafe where that is not exact. Targets below Spark 3.3 always get it."
examples:
  - about: New columns on a frame whose columns are known
    before: |
      plan = loans.select("loan_id", "principal")
      for year in range(1, 6):
          plan = plan.withColumn(f"year_{year}", F.col("principal") * year)
    after: |
      plan = loans.select("loan_id", "principal")
      plan = plan.select(
          "*", *[(F.col("principal") * year).alias(f"year_{year}") for year in range(1, 6)]
      )
  - about: Columns replaced in place
    before: |
      def trim_text(df):
          for name, dtype in df.dtypes:
              if dtype == "string":
                  df = df.withColumn(name, F.trim(name))
          return df
    after: |
      def trim_text(df):
          trimmed = {name: F.trim(name) for name, dtype in df.dtypes if dtype == "string"}
          if trimmed:
              df = df.withColumns(trimmed)
          return df
  - about: One column rewritten again and again
    before: |
      for old, new in [("Rd", "Road"), ("St", "Street")]:
          df = df.withColumn("street", F.regexp_replace("street", old, new))
    after: |
      street = F.col("street")
      for old, new in [("Rd", "Road"), ("St", "Street")]:
          street = F.regexp_replace(street, old, new)
      df = df.withColumn("street", street)
  - about: A list that could name a column twice
    unsafe: true
    before: |
      def to_cents(df, names):
          for name in names:
              df = df.withColumn(name, F.col(name) * 100)
          return df
    after: |
      def to_cents(df, names):
          updates = {name: F.col(name) * 100 for name in names}
          if updates:
              df = df.withColumns(updates)
          return df
leaves:
  - because: Each iteration starts from a fresh frame, so nothing accumulates.
    code: |
      for path in paths:
          df = spark.read.parquet(path)
          df = df.withColumn("source", F.lit(path))
  - because: A loop that explodes or joins cannot be one projection.
    code: |
      for name in names:
          df = df.withColumn(name, F.explode(name))
  - because: The loop runs until the data settles.
    code: |
      while fees.filter(F.col("owed") > F.col("cap")).count():
          fees = fees.withColumn("owed", F.col("owed") / 2)
  - because: The loop checks the frame after each column.
    code: |
      for name in names:
          df = df.withColumn(name, F.col(name).cast("int"))
          assert df.filter(F.col(name).isNull()).isEmpty()

summary: Transforms called inside one another, as `f(g(df))`.
why: |
  Nested calls are read from the inside out, with each argument far from its function. `transform`
  lists the steps in the order in which they happen.
phase: merges
safety: safe
examples:
  - before: |
      def paid(df):
          return df.filter(F.col("paid"))


      def taxed(df, rate):
          return df.withColumn("tax", F.col("net") * rate)


      due = taxed(paid(spark.table("bills")), 0.2)
    after: |
      def paid(df):
          return df.filter(F.col("paid"))


      def taxed(df, rate):
          return df.withColumn("tax", F.col("net") * rate)


      due = spark.table("bills").transform(paid).transform(taxed, 0.2)
leaves:
  - because: A single call.
    code: |
      def paid(df):
          return df.filter(F.col("paid"))


      def taxed(df, rate):
          return df.withColumn("tax", F.col("net") * rate)


      due = paid(spark.table("bills"))

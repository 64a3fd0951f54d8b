summary: A chain of more than five DataFrame calls.
why: |
  A long chain has to be read from end to end before any of it makes sense, and none of its
  steps can be inspected alone. Named stages say what each part is for, and Spark builds the same plan.

  The chain is cut where the kind of work changes, and where the stages can be named well. `groupBy`
  and `agg` count as two calls and stay together; renames in a row count as one, and are left to
  `rename-loop`. A chain in a lambda, a comprehension, a class body or a conditional branch is reported
  but not split, because a variable above the statement would be evaluated differently. Nor is one
  whose stages would have no meaningful names, or that could only be cut inside one piece of work,
  such as a run of joins or a long list of unrelated columns.
phase: statements
safety: safe
options:
  max-calls: {default: 5, about: The most DataFrame calls that one chain may have.}
examples:
  - before: |
      def weekly_fines(loans, members):
          return (
              loans.filter(F.col("status") == "OVERDUE")
              .filter(F.col("days_late") > grace_days)
              .join(members, "member_id", how="inner")
              .withColumn("fine", F.col("days_late") * F.col("daily_rate"))
              .withColumn("week", F.weekofyear("due_on"))
              .groupBy("week")
              .agg(F.sum("fine").alias("total_fine"))
              .orderBy("week")
          )
    after: |
      def weekly_fines(loans, members):
          overdue_loans = (
              loans
              .filter(F.col("status") == "OVERDUE")
              .filter(F.col("days_late") > grace_days)
          )

          loans_with_members = overdue_loans.join(members, "member_id", how="inner")

          loans_with_fine = (
              loans_with_members
              .withColumn("fine", F.col("days_late") * F.col("daily_rate"))
              .withColumn("week", F.weekofyear("due_on"))
          )

          return (
              loans_with_fine
              .groupBy("week")
              .agg(F.sum("fine").alias("total_fine"))
              .orderBy("week")
          )
leaves:
  - because: Options of a reader, a writer or a session builder are not steps.
    code: |
      trips = spark.read.format("csv").option("a", 1).option("b", 2).option("c", 3).option("d", 4).load(path)
  - because: A chain of Column methods is one expression.
    code: |
      band = F.when(a, 1).when(b, 2).when(c, 3).when(d, 4).when(e, 5).otherwise(6).cast("int")

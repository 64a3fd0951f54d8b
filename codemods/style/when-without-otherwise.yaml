summary: A finished `when` chain with no fallback.
why: |
  Rows that match no branch become null. `otherwise(None)` shows that this was meant, and marks
  the place for a real default.

  A chain that replaces the column that it tests probably was not meant to erase the other rows. There
  the fix keeps their values instead, and is unsafe.
skip-tests: true
safety: safe
examples:
  - before: |
      scores = scores.withColumn("medal", F.when(is_first, "gold"))
    after: |
      scores = scores.withColumn("medal", F.when(is_first, "gold").otherwise(None))
  - about: A column that would be erased
    unsafe: true
    before: |
      dogs = dogs.withColumn("size", F.when(F.col("size") == "S", "small"))
    after: |
      dogs = dogs.withColumn(
          "size", F.when(F.col("size") == "S", "small").otherwise(F.col("size"))
      )
leaves:
  - because: Inside an aggregate or `coalesce`, the null is the point.
    code: |
      wins = scores.agg(F.count(F.when(is_first, 1)).alias("wins"))
  - because: A chain that is stored may be extended later.
    code: |
      medal = F.when(is_first, "gold")
  - because: One branch that computes a value is the usual way to write "or else null".
    code: |
      books = books.withColumn("isbn", F.when(F.col("code").startswith("978"), F.trim("code")))
  - because: A filter has left only the rows that the branches name.
    code: |
      size = F.col("size")
      shirts = shirts.filter(size.isin("S", "L")).withColumn("cm", F.when(size == "S", 90).when(size == "L", 110))
  - because: The tests only guard the values against missing input.
    code: |
      books = books.withColumn("lead", F.when(F.size("authors") > 0, F.col("authors")[0]).when(F.col("editor").isNotNull(), F.col("editor")))
  - because: The branches cover every value but null.
    code: |
      loans = loans.withColumn("late", F.when(F.col("days") > limit, "yes").when(F.col("days") <= limit, "no"))
  - because: A filter keeps only the rows that match a branch.
    code: |
      loans = loans.filter(is_lost | is_late)
      loans = loans.withColumn("fee", F.when(is_lost, 30).when(is_late, 2))
  - because: The filter's named clauses hold the tests of the branches.
    code: |
      is_due = (F.col("days") == 0) | (F.col("weeks") == 0)
      loans = loans.filter(is_due | is_lost)
      loans = loans.withColumn("why", F.when(F.col("days") == 0, "day").when(F.col("weeks") == 0, "week").when(is_lost, "lost"))

summary: A right join.
why: |
  In a right join the frame whose rows are kept is the argument, so the chain no longer reads from
  its subject. The same join can always be written left.
safety: safe
examples:
  - before: |
      shelf = loans.join(books, "book_id", "right").select("title", F.col("reader"))
    after: |
      shelf = books.join(loans, "book_id", "left").select("title", F.col("reader"))
  - about: With no `select` after it
    unsafe: true
    before: |
      shelf = loans.join(books, F.col("a") == F.col("b"), how="right")
    after: |
      shelf = books.join(loans, F.col("a") == F.col("b"), how="left")
leaves:
  - because: Other join types.
    code: |
      shelf = spark.table("books").join(loans, "book_id", "left")

summary: A join that does not say its type.
why: |
  An inner join drops the rows that have no match. Saying `how="inner"` shows that this was meant,
  and not forgotten.
message: the join is inner only by default; say so with `how="inner"`
pattern: $DF.join($OTHER, $ON)
rewrite: $DF.join($OTHER, $ON, how="inner")
where: {$DF: DataFrame}
safety: safe
options:
  positional: {default: false, about: Also ask for the `how=` keyword where the type is passed by position.}
examples:
  - before: |
      lent = spark.table("loans").join(books, "book_id")
    after: |
      lent = spark.table("loans").join(books, "book_id", how="inner")
  - about: With `positional = true`
    options: {"positional": true}
    before: |
      lent = spark.table("loans").join(books, "book_id", "left")
    after: |
      lent = spark.table("loans").join(books, "book_id", how="left")
leaves:
  - because: Nothing shows that the frame is Spark's, and pandas joins left by default.
    code: |
      F.lit(1)
      lent = loans.join(books, "book_id")

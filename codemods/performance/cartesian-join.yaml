summary: A join with no condition.
why: |
  It pairs every row with every other, which is usually a forgotten condition. Where it is meant,
  `crossJoin` says so.
harm: slowness
message: a join with no condition pairs every row with every other; add one, or say `crossJoin`
pattern: $DF.join($OTHER)
rewrite: $DF.crossJoin($OTHER)
variants:
  - pattern: $DF.join($OTHER, how="inner")
    rewrite: $DF.crossJoin($OTHER)
  - pattern: $DF.join($OTHER, how="cross")
    rewrite: $DF.crossJoin($OTHER)
  - pattern: $DF.join($OTHER, how=$HOW)
where: {$DF: DataFrame}
safety: safe
examples:
  - before: |
      grid = spark.table("shops").join(days)
    after: |
      grid = spark.table("shops").crossJoin(days)
  - about: An outer join keeps its rows when the other side is empty, so it has no fix
    before: |
      grid = spark.table("shops").join(days, how="left")
leaves:
  - because: It has a condition.
    code: |
      lent = spark.table("loans").join(books, "book_id")

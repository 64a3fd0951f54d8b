summary: A whole column of `""`, `"NA"`, `"N/A"`, `"UNKNOWN"` or `"null"`.
why: |
  A placeholder is a real value to Spark: `count` counts it, joins match on it and `coalesce`
  keeps it. A typed null means "no value" everywhere.
harm: wrong-results
safety: unsafe
options:
  numbers: {default: false, about: Also report whole columns of 0 and -1.}
examples:
  - unsafe: true
    before: |
      tickets = tickets.withColumn("closed_by", F.lit(""))
    after: |
      tickets = tickets.withColumn("closed_by", F.lit(None).cast("string"))
leaves:
  - because: A fallback for some rows is a choice, not a placeholder column.
    code: |
      tickets = tickets.withColumn("owner", F.coalesce("owner", F.lit("UNKNOWN")))
  - because: It is one label among others.
    code: |
      known = with_genre.withColumn("kind", F.lit("known"))
      rest = without_genre.withColumn("kind", F.lit("unknown"))
  - because: A key is meant to count as a value.
    code: |
      totals = loans.withColumn("genre", F.lit("")).groupBy("branch", "genre").count()

summary: A whole column of `""`, `"NA"`, `"N/A"`, `"UNKNOWN"` or `"null"`.
why: |
  A placeholder is a real value to Spark: `count` counts it, joins match on it and `coalesce`
  keeps it. A typed null means "no value" everywhere.
harm: wrong-results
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

summary: A column of `F.lit(None)` with no cast.
why: |
  The column has type void. CSV and ORC cannot store it, nor can Parquet on Spark 3.5, and
  `fillna` skips it.
harm: failure
skip-tests: true
safety: unsafe
examples:
  - unsafe: true
    before: |
      drafts = drafts.withColumn("sent_on", F.lit(None))
      sent = sent.withColumn("sent_on", F.to_date("sent_at"))
    after: |
      drafts = drafts.withColumn("sent_on", F.lit(None).cast("date"))
      sent = sent.withColumn("sent_on", F.to_date("sent_at"))
leaves:
  - because: Inside `when`, a null takes the type of the other branches.
    code: |
      probes = probes.withColumn("celsius", F.when(is_faulty, F.lit(None)).otherwise(F.col("celsius")))
  - because: Code that adds whichever columns are missing cannot know their types.
    code: |
      padded = drafts.select("*", *[F.lit(None).alias(name) for name in missing])

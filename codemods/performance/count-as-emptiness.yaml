summary: "`count()` compared with 0, or `rdd.isEmpty()`."
why: |
  `count` reads every row to learn whether there is one; `isEmpty` stops at the first. It
  therefore does not fill a cache, an observation or an accumulator, so the fix is safe only where
  the whole lineage is in view.
harm: slowness
message: this does needless work to learn whether there is a row; use `isEmpty()`
pattern: $DF.count() == 0
rewrite: $DF.isEmpty()
variants:
  - pattern: $DF.count() < 1
    rewrite: $DF.isEmpty()
  - pattern: $DF.count() > 0
    rewrite: not $DF.isEmpty()
  - pattern: $DF.count() != 0
    rewrite: not $DF.isEmpty()
  - pattern: $DF.count() >= 1
    rewrite: not $DF.isEmpty()
  - pattern: $DF.rdd.isEmpty()
    rewrite: $DF.isEmpty()
where: {$DF: DataFrame}
risk: assumes that no cache, observation, UDF or error handler needs every row to be evaluated, and that no sort key fails
skip-tests: true
safety: safe
examples:
  - before: |
      if spark.read.parquet(path).count() == 0:
          sys.exit()
    after: |
      if spark.read.parquet(path).isEmpty():
          sys.exit()
  - about: On a frame from elsewhere
    unsafe: true
    before: |
      has_late = loans.dropDuplicates().count() > 0
    after: |
      has_late = not loans.dropDuplicates().isEmpty()
leaves:
  - because: The number matters.
    code: |
      is_big = spark.table("loans").count() > 1000
  - because: A limit stops the count early.
    code: |
      is_empty = spark.table("orders").limit(1).count() == 0

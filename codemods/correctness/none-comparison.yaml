summary: A Column compared with `None`.
why: |
  In Spark, a comparison with null is null, so `== None` and `!= None` match no row at all. `is
  None` tests the Python object, and is always false.
harm: wrong-results
message: comparing a Column with `None` never finds a null; use `isNull()` or `isNotNull()`
pattern: $C == None
rewrite: $C.isNull()
variants:
  - pattern: $C != None
    rewrite: $C.isNotNull()
  - pattern: $C == F.lit(None)
    rewrite: $C.isNull()
  - pattern: $C != F.lit(None)
    rewrite: $C.isNotNull()
  - pattern: F.col($NAME) is None
    rewrite: F.col($NAME).isNull()
  - pattern: F.col($NAME) is not None
    rewrite: F.col($NAME).isNotNull()
where: {$C: Column}
risk: makes the test find nulls, which changes the result
safety: unsafe
examples:
  - unsafe: true
    before: |
      unowned = tasks.filter(F.col("owner") == None)
    after: |
      unowned = tasks.filter(F.col("owner").isNull())
leaves:
  - because: A variable that holds a Column may well be `None`.
    code: |
      condition = F.col("done") if only_done else None
      if condition is None:
          pass

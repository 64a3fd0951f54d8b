summary: A `when` that picks the larger or the smaller of two values.
why: |
  `greatest` and `least` name the intent and mention each value once. They skip nulls, so the fix
  is safe only where the fallback is a literal and the column is known to be numeric.
message: this `when` picks the larger or smaller value; use `greatest` or `least`
pattern: F.when($X > $N, $X).otherwise($N)
rewrite: F.greatest(F.lit($N), $X)
variants:
  - pattern: F.when($X >= $N, $X).otherwise($N)
    rewrite: F.greatest($X, F.lit($N))
  - pattern: F.when($X < $N, $X).otherwise($N)
    rewrite: F.least(F.lit($N), $X)
  - pattern: F.when($X <= $N, $X).otherwise($N)
    rewrite: F.least($X, F.lit($N))
  - pattern: F.when($A > $B, $A).otherwise($B)
    rewrite: F.greatest($A, $B)
  - pattern: F.when($A >= $B, $A).otherwise($B)
    rewrite: F.greatest($A, $B)
  - pattern: F.when($A > $B, $B).otherwise($A)
    rewrite: F.least($A, $B)
  - pattern: F.when($A < $B, $A).otherwise($B)
    rewrite: F.least($A, $B)
  - pattern: F.when($A <= $B, $A).otherwise($B)
    rewrite: F.least($A, $B)
  - pattern: F.when($A < $B, $B).otherwise($A)
    rewrite: F.greatest($A, $B)
where: {$X: Column, $A: Column, $B: Column, $N: number}
risk: skips a null instead of returning it, and assumes that both values are numbers or of one type
safety: safe
examples:
  - before: |
      fees = fees.withColumn("size", F.when(F.length("a") > 0, F.length("a")).otherwise(0))
    after: |
      fees = fees.withColumn("size", F.greatest(F.lit(0), F.length("a")))
  - about: Two columns
    unsafe: true
    before: |
      top = F.when(F.col("a") > F.col("b"), F.col("a")).otherwise(F.col("b"))
    after: |
      top = F.greatest(F.col("a"), F.col("b"))
leaves:
  - because: The branches are not the values that were compared.
    code: |
      top = F.when(F.col("a") > F.col("b"), F.col("c")).otherwise(F.col("b"))
  - because: A cap keeps a null, which `least` would turn into the limit.
    code: |
      age = F.when(F.col("age") > 90, 90).otherwise(F.col("age"))

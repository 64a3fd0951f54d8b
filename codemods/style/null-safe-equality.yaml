summary: A null-safe comparison written by hand.
why: |
  `eqNullSafe` says the same in one call, and Spark can use it as a join key. The fix is safe in a
  filter, join or `when` condition whose two sides are known to have one type.
message: this is `eqNullSafe` written by hand
pattern: ($A == $B) | ($A.isNull() & $B.isNull())
rewrite: $A.eqNullSafe($B)
variants:
  - pattern: ($A == $B) | ($B.isNull() & $A.isNull())
    rewrite: $A.eqNullSafe($B)
  - pattern: ($A.isNull() & $B.isNull()) | ($A == $B)
    rewrite: $A.eqNullSafe($B)
where: {$A: Column, $B: Column}
risk: gives false instead of null when one side is null, and assumes that both sides have one type
safety: safe
examples:
  - before: |
      same = orders.filter((F.trim("a") == F.trim("b")) | (F.trim("a").isNull() & F.trim("b").isNull()))
    after: |
      same = orders.filter(F.trim("a").eqNullSafe(F.trim("b")))
leaves:
  - because: Only one side is tested for null.
    code: |
      same = orders.filter((F.col("a") == F.col("b")) | F.col("a").isNull())

summary: More than one function on a column in a `select`.
why: |
  A `select` is the one place where a reader can see a frame's schema, and nested functions bury
  it. A variable above the statement builds the same Column. `col`, `lit`, `alias` and `cast` do
  not count.
phase: statements
safety: safe
options:
  max-functions: {default: 1, about: The most functions that one column may pass through.}
examples:
  - before: |
      parts = raw.select("id", F.upper(F.trim("code")).alias("part_code"))
    after: |
      part_code = F.upper(F.trim("code"))
      parts = raw.select("id", part_code.alias("part_code"))
leaves:
  - because: One function, however it is cast, is easy to read.
    code: |
      parts = raw.select(F.trim(F.col("code")).cast("int").alias("code"))
  - because: A comprehension says one thing about many columns.
    code: |
      parts = raw.select(*[F.upper(F.trim(c)).alias(c) for c in names])

summary: Nested functions that take four lines or more in a `select`.
why: |
  A `select` is the one place where a reader can see a frame's schema, and a tall expression buries
  it. A variable above the statement builds the same Column. If one nested column is tall, all the
  nested ones move, under their aliases. `col`, `lit`, `alias` and `cast` do not count.
phase: statements
safety: safe
options:
  min-lines: {default: 4, about: The fewest lines that make a nested column worth moving.}
  max-functions: {default: 1, about: The most functions that one column may pass through.}
examples:
  - before: |
      parts = raw.select(
          "id",
          F.upper(F.trim("code")).alias("part_code"),
          F.concat_ws(
              ", ",
              F.array_sort("suppliers"),
          ).alias("sources"),
      )
    after: |
      part_code = F.upper(F.trim("code"))
      sources = F.concat_ws(
          ", ",
          F.array_sort("suppliers"),
      )
      parts = raw.select(
          "id",
          part_code.alias("part_code"),
          sources.alias("sources"),
      )
leaves:
  - because: One function, however it is cast, is easy to read.
    code: |
      parts = raw.select(F.trim(F.col("code")).cast("int").alias("code"))
  - because: A comprehension says one thing about many columns.
    code: |
      parts = raw.select(*[F.upper(F.trim(c)).alias(c) for c in names])
  - because: A short expression can be read where it stands.
    code: |
      parts = raw.select("id", F.upper(F.trim("code")).alias("part_code"))

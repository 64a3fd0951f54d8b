summary: "`withColumnRenamed` in a loop, or three or more times in a row."
why: |
  Each rename makes Spark analyse the plan again. `toDF` renames every column at once.
  `withColumnsRenamed` takes a dict, but before Spark 4 it ignores the order of the dict and
  rejects a result with any repeated name, so there it is safe only where the columns are known.
harm: slowness
phase: merges
safety: safe
options:
  min-calls: {default: 3, about: The fewest renames in a row worth merging.}
examples:
  - before: |
      for name in survey.columns:
          survey = survey.withColumnRenamed(name, name.lower())
    after: |
      survey = survey.toDF(*[name.lower() for name in survey.columns])
  - about: A mapping, on Spark 3.5
    unsafe: true
    before: |
      for old, new in names.items():
          survey = survey.withColumnRenamed(old, new)
    after: |
      survey = survey.withColumnsRenamed({old: new for old, new in names.items()})
leaves:
  - because: Two renames.
    code: |
      survey = survey.withColumnRenamed("a", "b").withColumnRenamed("c", "d")

summary: "`subtract`, `exceptAll` or `intersect` of whole frames."
why: |
  They shuffle and compare every column, and match columns by position. Where keys identify the
  rows, an anti or semi join moves less data and says which columns matter.
harm: slowness
skip-tests: true
safety: unsafe
examples:
  - unsafe: true
    before: |
      invited = spark.createDataFrame(rows, "guest string")
      replied = spark.createDataFrame(replies, "guest string")
      silent = invited.subtract(replied)
    after: |
      invited = spark.createDataFrame(rows, "guest string")
      replied = spark.createDataFrame(replies, "guest string")
      silent = invited.join(replied, on=["guest"], how="left_anti")
leaves:
  - because: The frames are selections of their keys already.
    code: |
      silent = spark.table("invited").select("guest").subtract(replied)
  - because: The rest of a sample is about whole rows.
    code: |
      audited = loans.sample(0.1)
      loans.subtract(audited).write.saveAsTable("unaudited")

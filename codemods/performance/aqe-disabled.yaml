summary: Adaptive query execution switched off with no comment.
why: |
  Adaptive execution merges small partitions, splits skewed ones and picks joins from real sizes.
  Switching it off is sometimes right, and then needs its reason.
harm: slowness
message: without adaptive execution Spark cannot correct skew or partition sizes; remove the setting, or say why in a comment
pattern: $CONF.set("spark.sql.adaptive.enabled", $VALUE)
variants:
  - pattern: $CONF.config("spark.sql.adaptive.enabled", $VALUE)
skip-tests: true
asks-for-reason: true
examples:
  - before: |
      spark.conf.set("spark.sql.adaptive.enabled", "false")
      spark.table("trips").show()
leaves:
  - because: A comment gives the reason.
    code: |
      # The sink needs exactly 200 files.
      spark.conf.set("spark.sql.adaptive.enabled", False)
      spark.table("trips").show()

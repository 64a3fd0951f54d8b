summary: Change data reduced on one timestamp alone before a Delta `merge`.
why: |
  Two changes to a key can share a timestamp. With nothing to break the tie, either may be taken
  as the latest, and a rerun can store another value.
harm: wrong-results
examples:
  - before: |
      newest = Window.partitionBy("id").orderBy(F.desc("updated_at"))
      latest = changes.withColumn("n", F.row_number().over(newest)).filter("n = 1")
      target.merge(latest, "t.id = s.id").whenMatchedUpdateAll().execute()
leaves:
  - because: A second key breaks ties.
    code: |
      newest = Window.partitionBy("id").orderBy(F.desc("updated_at"), F.desc("offset"))
      latest = changes.withColumn("n", F.row_number().over(newest)).filter("n = 1")
      target.merge(latest, "t.id = s.id").whenMatchedUpdateAll().execute()

summary: A started query with no checkpoint location.
why: |
  Without a checkpoint a file sink refuses to start, and a `foreachBatch` query replays everything
  at each restart. The session-wide location resumes only a query that has a `queryName`.
harm: wrong-results
skip-tests: true
examples:
  - before: |
      events = spark.readStream.table("events")
      events.writeStream.foreachBatch(save).start()
leaves:
  - because: It has a location.
    code: |
      events = spark.readStream.table("events")
      events.writeStream.option("checkpointLocation", path).toTable("copy")

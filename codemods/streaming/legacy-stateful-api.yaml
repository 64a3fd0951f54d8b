summary: "`applyInPandasWithState` on Spark 4."
why: |
  `transformWithStateInPandas` replaces it, with typed state, timers and expiry. It cannot resume
  from the old checkpoint, so moving needs a new one.
message: Spark 4 has `transformWithStateInPandas` for this; moving to it needs a new checkpoint
pattern: $GROUPS.applyInPandasWithState($$$ARGUMENTS)
where: {$GROUPS: Grouped}
spark-version: "4.0"
examples:
  - before: |
      sessions = events.groupBy("user").applyInPandasWithState(track, out, state, "append", timeout)
leaves:
  - because: The newer API.
    code: |
      sessions = events.groupBy("user").transformWithStateInPandas(Tracker(), out, "append", "None")

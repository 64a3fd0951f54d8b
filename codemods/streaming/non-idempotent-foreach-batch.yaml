summary: A `foreachBatch` body that appends, with nothing to make a replay harmless.
why: |
  After a failure Spark runs the last batch again, and a plain append then stores its rows twice.
harm: wrong-results
skip-tests: true
examples:
  - before: |
      def save(batch, batch_id):
          batch.write.mode("append").saveAsTable("events")


      stream.writeStream.foreachBatch(save)
leaves:
  - because: Delta skips a write whose transaction version it has seen.
    code: |
      def save(batch, batch_id):
          batch.write.mode("append").option("txnAppId", "a").option("txnVersion", batch_id).save(path)


      stream.writeStream.foreachBatch(save)

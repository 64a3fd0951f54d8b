summary: A `console` or `memory` sink outside tests, demos and notebooks.
why: |
  Both bring every batch to the driver and store nothing that outlasts it.
harm: failure
message: this sink sends every batch to the driver and stores nothing durable; write to a table or files
pattern: $WRITER.format("console")
variants:
  - pattern: $WRITER.format("memory")
where: {$WRITER: StreamWriter}
skip-tests: true
examples:
  - before: |
      query = events.writeStream.format("console").start()
leaves:
  - because: In a test, that is their purpose.
    path: tests/test_events.py
    code: |
      query = events.writeStream.format("memory").start()
  - because: A demo is there to be watched.
    path: window_demo.py
    code: |
      query = events.writeStream.format("console").start()
  - because: Only a demo reads from a socket.
    code: |
      lines = spark.readStream.format("socket").load()
      lines.writeStream.format("console").start()

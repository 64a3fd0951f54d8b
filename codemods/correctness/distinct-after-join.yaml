summary: "`distinct` or `dropDuplicates` straight after a join."
why: |
  Duplicates after a join often mean that a key was not as unique as assumed. Removing them afterwards
  can cost a shuffle, hides the cause, and also removes rows that really were repeated.
harm: wrong-results
skip-tests: true
asks-for-reason: true
examples:
  - before: |
      buyers = visits.join(orders, "user_id", how="inner").dropDuplicates()
leaves:
  - because: A comment explains it.
    code: |
      # One order can match several visits.
      buyers = visits.join(orders, "user_id", how="inner").dropDuplicates()

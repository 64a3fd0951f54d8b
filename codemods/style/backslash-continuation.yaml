summary: A line continued with a backslash, in a file that uses Spark.
why: |
  A backslash allows no comment after it and breaks on a stray space. Inside parentheses each
  step can carry a comment, and can be added or removed without touching its neighbours.

  The fix never changes the syntax tree, and that is checked each time.
phase: layout
safety: safe
examples:
  - before: |
      busiest = trips.groupBy("station") \
                     .agg(F.count("*").alias("departures")) \
                     .orderBy(F.desc("departures"))
    after: |
      busiest = (
          trips
          .groupBy("station")
          .agg(F.count("*").alias("departures"))
          .orderBy(F.desc("departures"))
      )
leaves:
  - because: A backslash inside a string is part of the string.
    code: |
      trips = spark.sql("SELECT * \
          FROM trips")
  - because: A file with no Spark code is left to other tools.
    code: |
      total = 1 + \
          2

summary: A comment that only repeats the statement below it.
why: |
  A comment that says what the code says adds nothing, and goes stale without anyone noticing.
  Comments earn their place by saying why.
safety: unsafe
examples:
  - unsafe: true
    before: |
      # drop duplicate trips
      trips = trips.dropDuplicates()
    after: |
      trips = trips.dropDuplicates()
leaves:
  - because: It gives a reason.
    code: |
      # Docks resend events after an outage
      trips = trips.dropDuplicates()

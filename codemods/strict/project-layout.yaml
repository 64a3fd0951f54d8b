summary: Schemas spread over modules or repeated in tests, transforms with no tests, or no README.
why: |
  A project is easiest to change when each kind of code has one place: `schemas`,
  `transformations`, `readers`, `writers` and `tasks/`, with a `_data` and a `_test` file for each
  transform. With this rule selected, IMPROVEMENTS.md maps what is there onto that layout.
examples:
  - about: A module that no test imports
    before: |
      def paid(bills):
          return bills.filter(F.col("paid"))
leaves:
  - because: A script with no transforms needs no unit test.
    code: |
      spark.table("bills").show()

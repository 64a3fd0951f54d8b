summary: An unexplained number, date or list of values in a Column condition.
why: |
  A bare value in a condition is a business rule with no name: it cannot be searched for, and its
  copies drift apart. A constant at the top of the module names it once.

  Where no meaningful name can be derived, the literal is reported and left. So is one that its
  statement would still spell out elsewhere, and a string that a class of the file, such as an enum,
  already names.
safety: safe
options:
  strings:
    default: repeated
    choices: [repeated, all, none]
    about: "Which strings count: those that the file compares with one column more than once (`repeated`), `all`, or `none`."
  min-list-length: {default: 3, about: The fewest values that make an `isin` list worth a name.}
examples:
  - before: |
      from pyspark.sql import functions as F


      def chargeable(loans):
          late = loans.filter(F.col("days_late") > 14)
          return late.filter(F.col("branch").isin("north", "east", "harbour"))
    after: |
      from pyspark.sql import functions as F

      DAYS_LATE_THRESHOLD = 14
      BRANCH_VALUES = ["north", "east", "harbour"]


      def chargeable(loans):
          late = loans.filter(F.col("days_late") > DAYS_LATE_THRESHOLD)
          return late.filter(F.col("branch").isin(BRANCH_VALUES))
leaves:
  - because: The numbers -1, 0 and 1 explain themselves.
    code: |
      owing = loans.filter(F.col("balance") > 0)
  - because: Formats, column names and other arguments are not conditions.
    code: |
      loans = loans.withColumn("fine", F.round("fine", 2))
  - because: A test's values are its point.
    path: tests/test_loans.py
    code: |
      late = loans.filter(F.col("days_late") > 14)
  - because: Four or more values for one column in a statement are a table.
    code: |
      size = F.when(F.col("chest") < 90, "S").when(F.col("chest") < 100, "M").when(F.col("chest") < 110, "L").when(F.col("chest") < 120, "XL")
  - because: The number guards an index.
    code: |
      books = books.withColumn("third", F.when(F.size("authors") > 2, F.col("authors")[2]))
  - because: The variable's name has the number.
    code: |
      is_under_16 = F.col("age") < 16
  - because: Each branch says what its code means.
    code: |
      books = books.withColumn("cover", F.when(F.col("kind") == 2, "hard").when(F.col("kind") == 3, "soft"))

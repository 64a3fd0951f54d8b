summary: An unexplained number, date or list of values in a Column condition.
why: |
  A bare value in a condition is a business rule with no name: it cannot be searched for, and its
  copies drift apart. A constant at the top of the module names it once.

  One value on one column has one constant, and one that the module defines or imports is used again. A
  new one is written by default only if [the code states its name](output.md#names), and that of every other
  literal in its condition. Otherwise the fix needs a name.
safety: safe
options:
  strings:
    default: repeated
    choices: [repeated, all, none]
    about: "Which strings count: those that the file compares with one column more than once and can name whole (`repeated`), `all`, or `none`."
  min-list-length: {default: 3, about: The fewest values that make an `isin` list worth a name.}
examples:
  - before: |
      from pyspark.sql import functions as F


      def chargeable(loans):
          return loans.filter(F.col("days_late") > 14)
    after: |
      from pyspark.sql import functions as F

      DAYS_LATE_THRESHOLD = 14


      def chargeable(loans):
          return loans.filter(F.col("days_late") > DAYS_LATE_THRESHOLD)
  - about: A constant that is there already
    before: |
      MAX_DEPTH_M = 40
      dives = dives.filter(F.col("depth_m") <= 40)
    after: |
      MAX_DEPTH_M = 40
      dives = dives.filter(F.col("depth_m") <= MAX_DEPTH_M)
  - about: Only a person knows what a code stands for
    needs-a-name: true
    before: |
      loans = loans.filter(F.col("kind") == 7)
    after: |
      KIND_VALUE = 7

      loans = loans.filter(F.col("kind") == KIND_VALUE)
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
  - because: A ladder of bands on one column is a table already.
    code: |
      size = F.when(F.col("chest") < 90, "S").when(F.col("chest") < 100, "M").otherwise("L")
  - because: The number guards an index.
    code: |
      books = books.withColumn("third", F.when(F.size("authors") > 2, F.col("authors")[2]))
  - because: The variable's name has the number.
    code: |
      is_under_16 = F.col("age") < 16
  - because: Each branch says what its code means.
    code: |
      books = books.withColumn("cover", F.when(F.col("kind") == 2, "hard").when(F.col("kind") == 3, "soft"))
  - because: Words explain themselves.
    code: |
      loans = loans.filter(F.col("branch").isin("north", "east", "harbour"))
  - because: A year, and the bounds of a latitude or a percentage, are common knowledge.
    code: |
      visits = visits.filter((F.col("year") == 2020) & F.col("lat").between(-90, 90))

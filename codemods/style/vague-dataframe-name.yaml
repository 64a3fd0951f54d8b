summary: A DataFrame named `df1`, `tmp` or the like.
why: |
  A numbered name makes the reader trace the frame back to learn what it holds, and makes it easy
  to use the wrong one. The fix always needs a name. A rename is safe for a local variable and unsafe at
  module level.
phase: merges
skip-tests: true
safety: safe
examples:
  - needs-a-name: true
    before: |
      def overdue(loans):
          df2 = loans.filter(F.col("status") == "OVERDUE")
          return df2.distinct()
    after: |
      def overdue(loans):
          overdue_loans = loans.filter(F.col("status") == "OVERDUE")
          return overdue_loans.distinct()
leaves:
  - because: A generic function may number its parameters.
    code: |
      def stack(df1, df2):
          return df1.unionByName(df2)

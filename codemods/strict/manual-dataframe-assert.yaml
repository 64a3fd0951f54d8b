summary: A test that compares `collect()` results.
why: |
  Lists of rows differ when only their order does, ignore the schema, and print an unreadable
  failure. `assertDataFrameEqual` does none of that.
safety: unsafe
examples:
  - unsafe: true
    path: test_fees.py
    before: |
      import fees

      assert spark.table("a").collect() == expected.collect()
    after: |
      import fees
      from pyspark.testing import assertDataFrameEqual

      assertDataFrameEqual(spark.table("a"), expected)
leaves:
  - because: It checks one number.
    path: test_fees.py
    code: |
      assert spark.table("a").count() == 3

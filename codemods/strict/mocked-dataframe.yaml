summary: A test that mocks a DataFrame or a session, or builds its own session.
why: |
  A mock accepts any call, so the test passes whatever the code computes. A few real rows on one
  shared local session are fast enough, and do check it.
examples:
  - path: test_fees.py
    before: |
      mock_df = MagicMock()
      late_fees(mock_df, F.lit(1))
leaves:
  - because: The shared fixture has to build the session.
    path: conftest.py
    code: |
      from pyspark.sql import SparkSession

      session = SparkSession.builder.getOrCreate()

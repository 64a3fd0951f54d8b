summary: A UDF or a pandas conversion that Spark 4 sends through Arrow.
why: |
  Arrow converts values differently. A UDF that returned `0` for a double gave null, and now gives
  0.0.

  That old null is often a bug. Once the UDF returns the type that it declares, `useArrow=False` can
  go.
safety: safe
harm: wrong-results
examples:
  - before: |
      from pyspark.sql import functions as F

      share = F.udf(lambda n: 1 / n if n else 0, "double")
    after: |
      from pyspark.sql import functions as F

      share = F.udf(lambda n: 1 / n if n else 0, "double", useArrow=False)
leaves:
  - because: The author has chosen.
    code: |
      from pyspark.sql import functions as F

      share = F.udf(lambda n: 1 / n if n else 0.0, "double", useArrow=True)
  - because: It is only an annotation.
    code: |
      from pyspark.sql import functions as F

      def share_of(total) -> F.udf:
          return SHARES[total]

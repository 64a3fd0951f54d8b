summary: An import, a setting or a type test that Spark 4 breaks.
why: |
  The functions module no longer passes on the names that it imports. Some `legacy` settings are
  refused, and frames and Columns are of subclasses.
safety: safe
harm: failure
examples:
  - before: |
      from pyspark.sql.functions import *

      spark.conf.set("spark.sql.legacy.parquet.int96RebaseModeInRead", "LEGACY")
      sales = sales.withColumn("id", col("id").cast(StringType()))
    after: |
      from pyspark.sql.functions import *
      from pyspark.sql.types import StringType

      spark.conf.set("spark.sql.parquet.int96RebaseModeInRead", "LEGACY")
      sales = sales.withColumn("id", col("id").cast(StringType()))
leaves:
  - because: Another import supplies the name.
    code: |
      from pyspark.sql.functions import *
      from pyspark.sql.types import *

      sales = sales.withColumn("id", col("id").cast(StringType()))

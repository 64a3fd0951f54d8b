summary: A `StructType` built from literals.
why: |
  A DDL string says the same in a fraction of the space, and needs no imports. The fix applies
  where every use of the schema accepts DDL.
phase: merges
safety: safe
examples:
  - before: |
      from pyspark.sql import types as T

      SCHEMA = T.StructType(
          [T.StructField("id", T.LongType(), False), T.StructField("name", T.StringType())]
      )
      riders = spark.read.schema(SCHEMA).csv(path)
    after: |
      SCHEMA = "id BIGINT NOT NULL, name STRING"
      riders = spark.read.schema(SCHEMA).csv(path)
  - about: An import under a condition
    before: |
      if HAS_SPARK:
          from pyspark.sql import types as T

          riders = spark.read.schema(T.StructType([T.StructField("id", T.LongType())])).csv(path)
    after: |
      if HAS_SPARK:
          riders = spark.read.schema("id BIGINT").csv(path)
leaves:
  - because: Its fields are computed.
    code: |
      from pyspark.sql import types as T

      SCHEMA = T.StructType([T.StructField(name, T.StringType()) for name in names])

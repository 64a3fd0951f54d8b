summary: A row-at-a-time Python UDF.
why: |
  Every row is sent to a Python worker and back, and the optimiser cannot see inside. Native
  functions stay in the JVM.

  The fix compiles the body, keeping what Python does with `None`, NaN and whitespace. It is
  always unsafe, and names each input type that it assumes. [UDFs](udfs.md) has the supported
  subset.
harm: slowness
phase: merges
skip-tests: true
safety: unsafe
examples:
  - about: A short expression that is used once
    unsafe: true
    before: |
      from pyspark.sql import functions as F

      domain = F.udf(lambda address: address.split("@")[-1].lower())

      users = users.withColumn("domain", domain("email"))
    after: |
      from pyspark.sql import functions as F

      users = users.withColumn("domain", F.lower(F.substring_index("email", "@", -1)))
  - about: Anything longer
    unsafe: true
    before: |
      @F.udf
      def weight_class(kilos):
          """The tariff that applies."""
          if kilos is None:
              return "unweighed"
          if kilos < 2:
              return "letter"
          return "freight" if kilos > 30 else "parcel"


      parcels = parcels.withColumn("tariff", weight_class(F.col("kilos")))
    after: |
      def weight_class(kilos):
          """The tariff that applies."""
          return (
              F.when(kilos.isNull(), "unweighed")
              .when(kilos < 2, "letter")
              .when((kilos > 30) & ~F.isnan(kilos), "freight")
              .otherwise("parcel")
          )


      parcels = parcels.withColumn("tariff", weight_class(F.col("kilos")))
leaves:
  - because: A `pandas_udf` works on batches already.
    code: |
      @F.pandas_udf("double")
      def scaled(values):
          return values / values.max()
  - because: One that takes no column makes up data, which neither native functions nor pandas can.
    code: |
      def anonymised(members):
          any_town = F.udf(fake.city)
          return members.withColumn("town", any_town())

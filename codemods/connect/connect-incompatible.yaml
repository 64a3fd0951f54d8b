summary: An API that Spark Connect lacks on the target version.
why: |
  A Connect client has no JVM and no `SparkContext`, so RDDs and private handles do not exist there.
  Serverless and shared clusters use Connect.

  The common idioms are rewritten to forms that also run on classic Spark. The rest are reported
  with the reason.
safety: safe
harm: failure
options:
  serverless:
    default: false
    about: Also report what Databricks serverless compute refuses.
examples:
  - before: |
      trips = spark.table("trips")
      stops = trips.rdd.map(lambda row: row.stop).collect()
      zones = spark.sparkContext.parallelize([("north", 1), ("south", 2)]).toDF(["zone", "code"])
    after: |
      trips = spark.table("trips")
      stops = [row.stop for row in trips.collect()]
      zones = spark.createDataFrame([("north", 1), ("south", 2)], ["zone", "code"])
  - about: With no rewrite
    before: |
      partitions = spark.table("trips").rdd.getNumPartitions()
  - about: On serverless compute
    options: { serverless: true }
    before: |
      trips = spark.table("trips").cache()
leaves:
  - because: The DataFrame API works everywhere.
    code: |
      trips = spark.table("trips").repartition(8).cache()

summary: An API that Spark Connect lacks on the target version.
why: |
  A Connect client has no JVM and no `SparkContext`, so RDDs and private handles do not exist
  there. Serverless and shared clusters use Connect.
harm: failure
examples:
  - before: |
      partitions = spark.table("trips").rdd.getNumPartitions()
leaves:
  - because: The DataFrame API works everywhere.
    code: |
      trips = spark.table("trips").repartition(8)

summary: CSV or JSON read with no schema.
why: |
  Inferring a schema reads the data an extra time, and the columns and their types then change
  whenever the files do.
harm: slowness
examples:
  - before: |
      trips = spark.read.option("header", True).csv(path)
leaves:
  - because: Parquet carries its schema.
    code: |
      trips = spark.read.parquet(path)

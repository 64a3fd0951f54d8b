summary: A `select` followed by a `withColumn` that only casts.
why: |
  Casting in the `select` puts names and types in one place, and saves a projection.
safety: safe
examples:
  - before: |
      stock = raw.select("sku", "units").withColumn("units", F.col("units").cast("int"))
    after: |
      stock = raw.select("sku", F.col("units").cast("int"))
leaves:
  - because: A cast to another name adds a column.
    code: |
      stock = raw.select("sku", "units").withColumn("count", F.col("units").cast("int"))

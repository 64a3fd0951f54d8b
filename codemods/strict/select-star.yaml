summary: "`select(\"*\")` alone."
why: |
  It keeps every column, so it states nothing and changes nothing.
pattern: $DF.select("*")
where: {$DF: DataFrame}
safety: safe
examples:
  - before: |
      trips = spark.table("trips").select("*").distinct()
    after: |
      trips = spark.table("trips").distinct()
leaves:
  - because: It adds a column too.
    code: |
      trips = spark.table("trips").select("*", F.lit(1).alias("one"))

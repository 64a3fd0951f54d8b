summary: A table read directly instead of through the team's catalogue.
why: |
  `read_table` picks the right environment's catalogue, so the same job runs in test and production.
pattern: spark.table($NAME)
rewrite: read_table(spark, $NAME)
variants:
  - pattern: spark.read.table($NAME)
    rewrite: read_table(spark, $NAME)
where: {$NAME: string}
imports: [from bike_share.catalogue import read_table]
safety: unsafe
risk: reads the table from the current environment's catalogue
examples:
  - unsafe: true
    before: |
      import sys

      bikes = spark.read.table(tableName="fleet.bikes")
    after: |
      import sys
      from bike_share.catalogue import read_table

      bikes = read_table(spark, "fleet.bikes")
leaves:
  - because: A computed name may hold the catalogue already.
    code: |
      bikes = spark.table(name)

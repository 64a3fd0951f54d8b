summary: An unqualified name that is known to be on both sides of a join.
why: |
  A join on a condition keeps both columns, and Spark then rejects the bare name. A join on the
  name itself keeps one.
harm: failure
examples:
  - before: |
      orders = spark.table("orders")
      buyers = spark.table("buyers")
      both = orders.join(buyers, orders.id == buyers.id, "inner").select("id")
leaves:
  - because: A join on a name keeps one column.
    code: |
      both = spark.table("orders").join(buyers, "id", "inner").select("id")

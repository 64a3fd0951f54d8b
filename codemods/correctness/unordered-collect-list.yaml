summary: "`orderBy`, then `groupBy` with `collect_list`, `first` or `last`."
why: |
  Grouping shuffles the rows, and Spark does not promise that an earlier order survives it. Sort
  inside the aggregate instead.
harm: wrong-results
examples:
  - before: |
      paths = clicks.orderBy("at").groupBy("user").agg(F.collect_list("page").alias("pages"))
leaves:
  - because: The list is sorted afterwards.
    code: |
      paths = clicks.orderBy("at").groupBy("user").agg(F.sort_array(F.collect_list("page")).alias("pages"))

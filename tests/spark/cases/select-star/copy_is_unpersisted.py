# expect: reported
# why: Without the select, the copy is the cached frame itself.
rows = spark.range(2).cache()
copy = rows.select("*")
result = copy is rows

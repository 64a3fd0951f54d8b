# expect: fixed
# why: Each repair must keep a grouping key equal to its selected copy.
# target: spark4
from pyspark.sql import Window, functions as F

rows = [("05/01/2024", "2024-01-05 10:11:12", ["a"]), ("", "soon", None), ("31/02/2024", None, [])]
spark.createDataFrame(rows, "day string, at string, tags array<string>").createOrReplaceTempView("visits")
result = spark.sql(
    "select to_date(day, 'dd/MM/yyyy') as day, date(at) d, max(unix_timestamp(at)) as second, "
    "sum(size(tags)) as tags, max(element_at(tags, 1)) as tag "
    "from visits where not (size(tags) > 1) group by to_date(day, 'dd/MM/yyyy'), date(at)"
)

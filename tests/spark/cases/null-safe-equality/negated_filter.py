# expect: reported
# why: Under a negation, null and false keep different rows.
from pyspark.sql import functions as F

rows = spark.createDataFrame([("a", None), ("a", "b")], "x string, y string")
x = F.upper("x")
y = F.upper("y")
result = rows.filter(~((x == y) | (x.isNull() & y.isNull())))

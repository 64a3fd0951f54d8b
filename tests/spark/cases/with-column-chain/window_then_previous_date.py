# expect: same
# why: On Connect, a part of a windowed value runs below the window.
from pyspark.sql import Window
from pyspark.sql import functions as F
visits = spark.createDataFrame([("a", 1, "2024-01-01"), ("a", 2, "bad")], "k string, n int, d string")
w = Window.partitionBy("k").orderBy("n")
result = visits.withColumn("rn", F.row_number().over(w)).withColumn("t", F.trim("k")).withColumn("gap", F.datediff(F.to_date("d"), F.lag(F.to_date("d")).over(w))).filter("d != 'bad' and rn >= 1 and k = 'b'")

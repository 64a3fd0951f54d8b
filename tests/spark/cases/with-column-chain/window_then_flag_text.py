# expect: same
# needs: Spark 4
# why: `~` casts text to a boolean, which can raise.
from pyspark.sql import functions as F, Window, DataFrame
w = Window.partitionBy("k").orderBy("id")
f = spark.createDataFrame([(1, "a", "true"), (2, "a", "?")], "id int, k string, flag string")
result = f.withColumn("rn", F.row_number().over(w)).withColumn("off", ~F.lower("flag")).withColumn("src", F.lit("pos")).filter("rn = 1")

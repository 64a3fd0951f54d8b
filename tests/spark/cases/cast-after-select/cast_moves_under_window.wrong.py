from pyspark.sql import Window
from pyspark.sql import functions as F
rows = spark.createDataFrame([(1, 1, "n/a"), (1, 2, "7")], "id int, version int, qty string")
newest = Window.partitionBy("id").orderBy(F.desc("version"))
result = rows.select("id", F.col("qty").cast("int"), F.row_number().over(newest).alias("rn")).filter(F.col("rn") == 1)

# expect: same
# why: WindowSpec has no boundary constants.
from pyspark.sql import functions as F
from pyspark.sql.window import WindowSpec, Window
w = Window.orderBy("id")
result = spark.range(3).withColumn("s", F.sum("id").over(w))

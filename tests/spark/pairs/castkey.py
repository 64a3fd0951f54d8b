# why: On Spark 4.3 a cast used as a grouping key gets a different generated name when its column is bound.
from pyspark.sql import functions as F

sales = spark.createDataFrame([(2024,), (2024,)], "year int")
result = sales.groupBy(sales.year.cast("string")).count()

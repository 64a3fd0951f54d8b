# expect: fixed
# why: The generated function repeats its column, which may be an aggregate, a window or an item.
# target: spark4
from pyspark.sql import Window, functions as F

rows = [(1, 2.5, "7.9", ["1.5", "x"]), (2, None, "", [])]
sales = spark.createDataFrame(rows, "id int, net double, at string, parts array<string>").transform(lambda it: it)
result = [
    sales.groupBy(F.col("at").cast("int").alias("key")).agg(F.max("net").cast("long").alias("most")),
    sales.withColumn("earlier", F.lag("at").over(Window.orderBy("id")).cast("int")),
    sales.withColumn("parts", F.transform("parts", lambda part: part.cast("int"))),
    sales.select(F.col("net").cast("decimal(9,2)").cast("int").alias("whole"), sales.at.cast("long")),
    sales.withColumn("second", F.timestamp_seconds("net").cast("int")),
    sales.withColumn("share", F.col("net") / F.sum(F.col("id") - 1.5).over(Window.partitionBy())),
]

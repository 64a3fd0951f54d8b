# expect: same
# why: Spark 4 pushes no filter below a projection whose pattern it tests.
from pyspark.sql import functions as F
sales = spark.createDataFrame([(1, "a", 10, "5", " x "), (2, "a", None, "n/a", "y"), (3, "b", -30, "7", None)], "id int, shop string, net int, qty string, note string")
result = sales.withColumn("a", F.col("qty").rlike("^[0-9]+$")).withColumn("b", F.lit(2)).withColumn("c", F.udf(lambda q: int(q), "int")("qty")).filter("a")


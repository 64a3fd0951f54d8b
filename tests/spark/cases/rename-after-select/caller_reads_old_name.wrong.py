from pyspark.sql import functions as F
def load(raw):
    return raw.select("id", F.upper("nm").alias("name"))
raw = spark.createDataFrame([(1, "x"), (2, "y")], "id int, nm string")
result = load(raw).filter(F.col("nm") == "X")

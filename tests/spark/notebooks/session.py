import sys

from pyspark.sql import SparkSession
from pyspark.sql.functions import col

spark = SparkSession.builder.master("local[1]").config("spark.ui.enabled", "false").getOrCreate()
rows = [(1, 70, "north"), (2, 30, "south"), (3, 66, "north")][: int(sys.argv[2])]
people = spark.createDataFrame(rows, "id int, age int, region string").select(col("*"))

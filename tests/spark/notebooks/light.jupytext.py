# ---
# jupyter:
#   jupytext:
#     text_representation:
#       extension: .py
#       format_name: light
# ---

# +
from pyspark.sql import SparkSession
from pyspark.sql import functions as F

spark = SparkSession.builder.master("local[1]").config("spark.ui.enabled", "false").getOrCreate()
people = spark.createDataFrame([(1, 70), (2, 30)], "id int, age int")
people = people.withColumn("a", F.lit(1))
# -

# Prose between two cells.

people = people.withColumn("b", F.lit(2))

people.columns

people = people.withColumn("c", F.lit(3))
people = people.withColumn("d", F.lit(4))
people = people.withColumn("e", F.lit(5))

older = people.filter(people.age > 65)
print(older.collect())

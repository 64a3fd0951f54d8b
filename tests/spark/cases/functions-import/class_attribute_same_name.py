# expect: same
# why: A class attribute is named after the function that builds it.
from pyspark.sql.functions import col, year
class Cols:
    year = year(col("d"))
result = spark.sql("select date'2020-01-01' d").select(Cols.year)

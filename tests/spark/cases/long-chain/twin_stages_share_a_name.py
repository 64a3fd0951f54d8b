# expect: fixed
# why: Two chains that open alike share a stage name, and each must still see its own input.
from pyspark.sql import functions as F

loans = spark.createDataFrame([("a", 1), ("a", 1), ("b", None), ("c", 2)], "branch string, fee int")
first = loans.distinct().dropna().groupBy("branch").count().orderBy("branch").limit(9)
loans = loans.filter(F.col("branch") != "a")
second = loans.distinct().dropna().groupBy("fee").count().orderBy("fee").limit(9)
result = (first.collect(), second.collect())

# expect: fixed
# why: Chains in different blocks may share a stage name, and each must still see its own input.
from pyspark.sql import functions as F

loans = spark.createDataFrame([("a", 1), ("a", 1), ("b", None), ("c", 2)], "branch string, fee int")
result = []
for row in loans.distinct().dropna().groupBy("branch").count().orderBy("branch").collect():
    loans = loans.filter(F.col("branch") != row.branch)
    fees = loans.distinct().dropna().groupBy("fee").count().orderBy("fee").limit(9)
    result.append(fees.collect())

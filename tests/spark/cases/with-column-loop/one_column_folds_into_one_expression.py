# expect: fixed
# why: Rewrites of one column nest in the order of the loop.
from pyspark.sql import functions as F

streets = spark.createDataFrame([("1 Mill Rd", 2), (None, 3)], "STREET string, n int")
for old, new in [("Rd", "Road"), ("Road", "Rd."), ("l+", "L")]:
    streets = streets.withColumn("street", F.regexp_replace("street", old, new))
result = streets

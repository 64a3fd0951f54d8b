# expect: fixed
# why: On 3.5 the column is found by its name.
# target: spark4
from pyspark.sql import Window, functions as F

sales = spark.createDataFrame([("1.5", "2"), ("n/a", "")], "`net price` string, user string")
result = sales.filter(sales.user.isNotNull()).select(sales["net price"].cast("double"), F.col("user").cast("decimal(5,2)"))

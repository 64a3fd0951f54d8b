# expect: fixed
# why: A clause that an earlier variable spells alike may differ, if that variable or an input changed.
from pyspark.sql import functions as F

loans = spark.createDataFrame(
    [(1, 5, "ann", None), (2, 20, "bo", None), (3, 20, None, None), (4, 30, "cy", "mon")],
    "id int, fee int, owner string, paid_on string",
)
floor = 0
is_dear = F.col("fee") > floor
is_owned = F.col("owner").isNotNull()
is_unpaid = F.col("paid_on").isNull()
floor, is_owned = 10, F.lit(True)
result = loans.filter(
    (F.col("fee") > floor)
    & F.col("owner").isNotNull()
    & F.col("paid_on").isNull()
    & (F.col("id") > 0)
)

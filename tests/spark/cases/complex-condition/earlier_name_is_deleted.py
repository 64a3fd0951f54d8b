# expect: fixed
# why: A variable that held the same clause cannot stand for it once it has been deleted.
from pyspark.sql import functions as F


def forget():
    global is_clear
    del is_clear


dogs = spark.createDataFrame([(1, 1, None), (None, 1, None)], "chip int, vet int, fine int")
is_chipped = F.col("chip").isNotNull()
del is_chipped
is_clear = F.col("fine").isNull()
forget()
result = dogs.filter(
    F.col("chip").isNotNull()
    & F.col("vet").isNotNull()
    & (F.col("vet") > 0)
    & F.col("fine").isNull()
)

# expect: same
# why: The program catches the refusal of an implicit cross join.
from pyspark.sql import functions as F
orders = spark.createDataFrame([(1, "a", 10, "5", " x "), (2, "a", None, "n/a", "y"), (3, "b", 30, "7", None)], "id int, shop string, net int, qty string, note string")
shops = spark.createDataFrame([("a", "Oslo"), ("c", "Rome")], "shop string, city string")
spark.conf.set("spark.sql.crossJoin.enabled", "false")
try:
    result = orders.join(shops).count()
except Exception:
    result = "refused"
spark.conf.unset("spark.sql.crossJoin.enabled")

# expect: same
# why: The caller catches the AttributeError of a missing column. (3.5, 4.3)
# needs: classic
def discounted(orders):
    return orders.withColumn("net", orders.gross - orders.discount)
try:
    result = discounted(spark.range(2))
except AttributeError:
    result = spark.range(2)

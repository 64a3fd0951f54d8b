USE_SPARK = False
if USE_SPARK:
    from pyspark.sql import functions as F
def total(data):
    if USE_SPARK:
        return data.agg(F.sum("net")).first()[0]
    return F.sum(data)
result = total([1, 2])

from pyspark.sql import functions as F


def counters(df, names):
    updates = {}
    for name in names:
        updates[name] = F.lit(1)
        updates[name] = F.expr(f"{name} + 1")
    if updates:
        df = df.withColumns(updates)
    return df


result = counters(spark.range(1), ["visits"])

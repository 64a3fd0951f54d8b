from pyspark.sql import functions as F
def totals(sales):
    return (
        sales
        .groupBy("shop")
        .agg(F.sum("net").alias("total"))
        .select("shop", "total")
    )
sales = spark.createDataFrame([("a", 1), ("a", 2), ("b", 9)], "shop string, net int")
result = totals(sales).filter(F.count("*") > 1)

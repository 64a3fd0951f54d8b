from pyspark.sql import functions as F
def profile(df, limits):
    limits["low"], limits["high"] = df.agg(F.min("price"), F.max("price")).first()
    return df.dropDuplicates()
limits = {"low": 0, "high": 0}
d = spark.createDataFrame([(1, "a", "sale"), (2, "b", "sale"), (3, "c", "sale")], "price int, name string, kind string")
price_in_range = (F.col("price") > limits["low"]) & (F.col("price") < limits["high"])
has_name = F.col("name").isNotNull()
is_sale = F.col("kind") == "sale"
result = profile(d, limits).filter(price_in_range & has_name & is_sale)

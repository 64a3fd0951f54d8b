# expect: reported
# why: Spark 3.5 rejects a result with a repeated name, even one that is not renamed.

def renamed(df):
    return df.withColumnRenamed("a", "x").withColumnRenamed("b", "y").withColumnRenamed("c", "z")


result = renamed(spark.createDataFrame([(1, 2, 3, 4, 5)], ["a", "b", "c", "id", "id"]))

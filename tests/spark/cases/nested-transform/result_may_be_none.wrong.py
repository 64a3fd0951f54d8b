from pyspark.sql import functions as F
def paid(df):
    return df.filter(F.col("paid"))
def unless_empty(df):
    rows = df.dropDuplicates()
    return None if rows.isEmpty() else rows
bills = spark.createDataFrame([(False,)], "paid boolean")
result = bills.transform(paid).transform(unless_empty)

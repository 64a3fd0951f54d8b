# expect: same
# why: The loop assigns two names.
df = spark.createDataFrame([(1, 2)], "A int, B int")
for c in df.columns:
    df = result = df.withColumnRenamed(c, c.lower())

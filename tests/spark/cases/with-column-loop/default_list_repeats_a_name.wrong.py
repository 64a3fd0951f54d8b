from pyspark.sql import functions as F


def as_text(df, names=("code", "CODE")):
    string_casts = {name: F.col(name).cast("string") for name in names}
    if string_casts:
        df = df.withColumns(string_casts)
    return df


result = as_text(spark.createDataFrame([(7,)], "code int"))

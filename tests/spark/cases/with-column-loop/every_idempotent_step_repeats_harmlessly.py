# expect: fixed
# why: Each step that the rule calls idempotent gives the same values and type when a name repeats.
from pyspark.sql import functions as F


def step_0(df, names):
    for name in names:
        df = df.withColumn(name, F.upper(F.trim(name)))
    return df


def step_1(df, names):
    for name in names:
        df = df.withColumn(name, F.ltrim(name))
    return df


def step_2(df, names):
    for name in names:
        df = df.withColumn(name, F.abs(F.col(name)))
    return df


def step_3(df, names):
    for name in names:
        df = df.withColumn(name, F.lpad(name, 4, "0"))
    return df


def step_4(df, names):
    for name in names:
        df = df.withColumn(name, F.col(name).cast("double"))
    return df


def step_5(df, names):
    for name in names:
        df = df.withColumn(name, F.coalesce(F.col(name), F.lit(0.5)))
    return df


def step_6(df, names):
    for name in names:
        df = df.withColumn(name, F.regexp_replace(name, "[0-4 ]+", ""))
    return df


def step_7(df, names):
    for name in names:
        df = df.withColumn(name, F.when(F.col(name) == 7, None).otherwise(F.col(name)))
    return df


def step_8(df, names):
    for name in names:
        df = df.withColumn(name, F.when(F.col(name).isNull(), 1.5).otherwise(F.col(name)))
    return df


def step_9(df, names):
    for name in names:
        df = df.withColumn(name, F.to_date(name, "dd/MM/yyyy"))
    return df


def step_10(df, names):
    for name in names:
        df = df.withColumn(name, F.to_timestamp(name, "dd/MM/yyyy"))
    return df


rows = spark.createDataFrame(
    [(-17, 2.5, "31/01/2024"), (7, None, None), (None, -0.0, "01/02/2023")], "n int, x float, day string"
)
steps = [step_0, step_1, step_2, step_3, step_4, step_5, step_6, step_7, step_8]
result = [step(rows, ["n", "x", "n", "x"]) for step in steps]
result += [step(rows, ["day", "day"]) for step in (step_9, step_10)]

# expect: same
# why: transform would take a keyword named func for its own.

def first(df):
    return df.dropDuplicates()


def second(df, func):
    return df.dropDuplicates().limit(func)


result = second(first(spark.range(3)), func=1)

import pandas as pd
def add_region(df, regions):
    if is_spark(df):
        return df.join(regions, "shop", "left").dropDuplicates()
    return df.join(regions, on="shop", how="inner")
def is_spark(df):
    return not isinstance(df, pd.DataFrame)
result = list(map(add_region, [pd.DataFrame({"shop": [1, 2]})], [pd.DataFrame({"region": ["n"]}, index=[1])]))[0].to_dict("records")

def add_old(history, batch):
    return batch.dropDuplicates() if history is None else history.unionByName(batch)
def tidy(df):
    return df.dropDuplicates()
history = None
for n in (1, 2):
    history = history.transform(add_old, spark.range(n)).transform(tidy)
result = history

# %% [markdown]
# Magics are saved as comments.

# %%
# %run session.py --rows 3

# %%
# %%capture quiet
retired = people.filter(people.age > 65) \
    .distinct()

# %%
retired = retired.withColumn("a", col("id"))
# %timeit -q -n1 -r1 print(retired.columns)
retired = retired.withColumn("b", col("id"))
retired = retired.withColumn("c", col("id"))
print(sorted(retired.collect()))

# %% tags=["skip-execution"]
never = people.filter(people.id > 2000)

# %%
older = people.filter(people.id > 2000)
print(older.count())

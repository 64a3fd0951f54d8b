# select: with-column-loop

from pyspark.sql import functions as F


def guarded(df):
    # Exports are all text.
    string_casts = {
        field.name: F.col(field.name).cast("string")
        for field in df.schema.fields
        if not field.name.startswith("_")
    }
    if string_casts:
        df = df.withColumns(string_casts)
    return df


def branches_and_other_work(df):
    updates = {}
    for name in ["price", "note"]:
        print("cleaning", name)
        value = F.col(name)
        if name == "price":
            updates[name] = F.round(value, 2)  # whole cents
        else:
            updates[name] = F.upper(value)
    if updates:
        df = df.withColumns(updates)
    return df


def two_calls(df):
    updates = {}
    for name in ("city", "street"):
        updates[name] = F.trim(name)
        updates[f"{name}_length"] = F.length(updates[name])
    df = df.withColumns(updates)
    return df


def reduced(raw, names):
    updates = {name: F.lower(name) for name in names}
    return raw.withColumns(updates) if updates else raw


def aliased(loans):
    result = loans.withColumns(
        {f"in_{year}": F.year("due_on") == year for year in (2023, 2024)}
    )
    return result


def dependent(df):
    for year in range(1, 3):
        df = df.withColumn(f"year_{year}", F.col(f"year_{year - 1}") * 2)
    return df


def random(df):
    for name in ["a", "b"]:
        df = df.withColumn(name, F.rand(1))
    return df


class Cleaner:
    def run(self):
        for name in ["a", "b"]:
            self.df = self.df.withColumn(name, F.trim(name))
# left at 54: with-column-loop Person(Some("a step reads a column that an earlier one wrote"))
# left at 60: with-column-loop Person(Some("`rand` gives other values when it shares a projection"))
# left at 67: with-column-loop Unsafe("assumes that nothing reads or reacts to `self.df` between the steps")

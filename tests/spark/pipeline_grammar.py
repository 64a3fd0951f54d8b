"""The pieces of the programs that `generated_pipelines.py` makes.

Every step leaves a frame with id, net, qty, note and raw. `$` is net or qty, and `@` a new name.
"""

# `raw` is dirty: it is no number or date in the rows that LATEST discards, and only in those.
DATA = """
rows = [
    (1, 20, 3, " Ab ", "7", "01/02/2020", 2), (1, 4, 1, "old", "n/a", "1/2/2020 10:00", 1),
    (2, None, 40, None, "9", "03/04/2021", 5), (2, 7, 7, "x", "", "3/4/2021 9:30", 3),
    (3, -5, None, "", "10", None, 1),
]
DDL = "id int, net int, qty int, note string, raw string, day string, version int"
orders = spark.createDataFrame(rows, DDL)
shops = spark.createDataFrame([(1, "n"), (2, "s"), (9, "w")], "id int, region string")
"""
IMPORTS = {
    "F.": "from pyspark.sql import functions as F",
    "sf.": "import pyspark.sql.functions as sf",
    "": "from pyspark.sql.functions import *",
}
WINDOWS = [
    "by_id = Window.partitionBy('id').orderBy('qty')",
    "newest = Window.partitionBy('id').orderBy(F.desc('version'))",
]
ALL = "'id', 'net', 'qty', 'note', 'raw'"
VALUES = [
    *("F.col('$') + 1", "df.$ * 2", "df['$'] - F.col('$')", "F.lit(4)", "F.length('note')"),
    *("F.when(F.col('$') > 5, 1).when(F.col('$') < 3, 2)", "F.coalesce('$', F.lit(0))"),
    *("F.abs(F.length(F.trim('note')))", "F.sum('$').over(by_id).cast('int')"),
    *("F.rank().over(by_id)", "F.expr('$ + 2')", "F.hash(F.struct('*')) % 9"),
    "F.when(F.length('note') > 1, F.length('note')).otherwise(1)",
]
# Each fails on some row, on some Spark.
RISKY = [
    *("F.col('raw').cast('int')", "F.to_date('day', 'dd/MM/yyyy')", "F.col('raw') * 2"),
    *("F.lit(9) / (F.col('qty') - 1)", "F.upper('note')", "F.lit('feed')"),
]
STEPS = [
    *["withColumn('$', VALUE)", "withColumn('@', VALUE)"] * 4,
    *("filter(F.col('id') < 50)", "where(df.id != 7)", "filter(F.col('id').isin(1, 2, 3))"),
    "filter((F.col('$') > 2) | F.col('note').isNull() | (F.col('note') == 'x') & (df.id < 9))",
    *("fillna(0)", "distinct()", "orderBy(df.id)", "select('*')", "na.fill('none')"),
    "select('id', 'net', F.col('qty'), F.upper(F.trim('note')).alias('note'), 'raw')",
    f"select({ALL}).withColumn('$', F.col('$').cast('long'))",
    "select('id', 'net', 'qty', F.lower('note').alias('n'), 'raw').withColumnRenamed('n', 'note')",
    *("join(shops, 'id').drop('region')", "join(shops, 'id', 'left_semi')"),
    f"join(shops, 'id', 'right').select({ALL})",
    "groupBy('id', 'qty', 'note', 'raw').agg(F.sum('net')).withColumnRenamed('sum(net)', 'net')",
]
BLOCKS = [
    "for name in ['net', 'qty']:\n    df = df.withColumn(name, F.col(name) + VALUE)",
    "for name in ['qty', 'net', 'qty']:\n    df = df.withColumn(name, F.abs(name))",
    "for n in range(3):\n    df = df.withColumn(f'@_{n}', VALUE + n)",
    "for name, kind in df.dtypes:\n    if kind == 'int':\n"
    "        df = df.withColumn(name, F.col(name).cast('long'))",
    "for n in (2, 3):\n    df = df.withColumn('net', F.col('net') * n)",
    "for name in ['net', 'qty']:\n    df = df.withColumn(name, VALUE)\n"
    "    df = df.withColumn(f'{name}_@', F.col(name) - 1)",
    "for name in df.columns:\n    df = df.withColumnRenamed(name, name.lower())",
    "\n".join(f"df = df.withColumn('{it}', VALUE)" for it in "$@@"),
    "df2 = df.filter(F.col('id') > 0)\ndf = df2.dropDuplicates()",
]
# A window, steps that may fail on the rows that it ranks low, and a filter that discards those.
RANK = "F.row_number().over(newest)"
LATEST = [
    f"df = df.withColumn('rn', {RANK}).withColumn('a', RISKY).withColumn('b', RISKY)",
    f"df = df.withColumn('a', F.lit(0))\ndf = df.withColumn('rn', {RANK})\n"
    "df = df.withColumn('b', RISKY)",
    f"df = df.select({ALL}, {RANK}.alias('rn')).withColumn('raw', F.col('raw').cast('int'))",
    f"for name, value in [('rn', {RANK}), ('a', RISKY)]:\n    df = df.withColumn(name, value)",
]
KEEP_LATEST = ["df = df.filter(F.col('rn') == 1)", "df = df.where('rn = 1').drop('rn')"]
# A last step that hides a name or a side, with what may still reach it.
ENDINGS = {
    "df.select('id', F.upper('note').alias('note')).withColumnRenamed('note', 'label')": [
        *("filter(F.col('note') == 'X')", "orderBy(F.desc('note'), 'id').limit(2)"),
    ],
    "df.select('id', 'note').withColumnRenamed('note', 'label')": ["filter(\"note = 'x'\")"],
    "df.select('id', F.col('$').cast('string').alias('k')).withColumnRenamed('k', 'key')": [
        "orderBy('k', 'id').limit(2)"
    ],
    "df.groupBy('id').agg(F.sum('net')).withColumnRenamed('sum(net)', 'total')": [
        "orderBy(F.desc('sum(net)'), 'id').limit(1)"
    ],
    "df.groupBy('id').agg(F.max('qty').alias('most'))": ["filter(F.count('*') > 1)"],
    "df.drop('qty').withColumn('a', VALUE).withColumn('b', F.lit(1)).withColumn('c', F.lit(2))": [
        "filter(F.col('qty') > 2)"
    ],
    "df.join(big, 'id', 'right').select('id', 'note', 'net')": [
        *("filter(orders.note == 'x')", "drop(orders.net)"),
    ],
}
ONE_ORIGIN = "big = df.filter(F.col('net') > 5).select('id')"

"""Generate small pipelines that mix many rules' faults, and run each before and after fixing.

generated_pipelines.py SPARKFIX [COUNT [SEED]]
"""

from __future__ import annotations

import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from outcome import run, start_session

DATA = """
rows = [(1, 20, 3, " Ab "), (2, None, 40, None), (2, 7, 7, "x"), (3, -5, None, "")]
orders = spark.createDataFrame(rows, "id int, net int, qty int, note string")
shops = spark.createDataFrame([(1, "n"), (2, "s"), (9, "w")], "id int, region string")
result = build(orders, shops)
"""
IMPORTS = {
    "F.": "from pyspark.sql import functions as F",
    "sf.": "import pyspark.sql.functions as sf",
    "": "from pyspark.sql.functions import *",
}
# Every step leaves a frame with id, net, qty and note. `$` is net or qty, and `@` a new name.
VALUES = [
    *("F.col('$') + 1", "df.$ * 2", "df['$'] - F.col('$')", "F.lit(4)", "F.length('note')"),
    *("F.when(F.col('$') > 5, 1).when(F.col('$') < 3, 2)", "F.coalesce('$', F.lit(0))"),
    *("F.abs(F.length(F.trim('note')))", "F.sum('$').over(by_id).cast('int')"),
    *("F.rank().over(by_id)", "F.expr('$ + 2')", "F.hash(F.struct('*')) % 9"),
    "F.when(F.length('note') > 1, F.length('note')).otherwise(1)",
]
STEPS = [
    *["withColumn('$', VALUE)", "withColumn('@', VALUE)"] * 4,
    *("filter(F.col('id') < 50)", "where(df.id != 7)", "filter(F.col('id').isin(1, 2, 3))"),
    "filter((F.col('$') > 2) | F.col('note').isNull() | (F.col('note') == 'x') & (df.id < 9))",
    *("fillna(0)", "distinct()", "orderBy(df.id)", "select('*')", "na.fill('none')"),
    "select('id', 'net', F.col('qty'), F.upper(F.trim('note')).alias('note'))",
    "select('id', 'net', 'qty', 'note').withColumn('$', F.col('$').cast('long'))",
    "select('id', 'net', 'qty', F.lower('note').alias('n')).withColumnRenamed('n', 'note')",
    *("join(shops, 'id').drop('region')", "join(shops, 'id', 'left_semi')"),
    "join(shops, 'id', 'right').select('id', 'net', 'qty', 'note')",
    "groupBy('id', 'qty', 'note').agg(F.sum('net')).withColumnRenamed('sum(net)', 'net')",
]
BLOCKS = [
    "for name in ['net', 'qty']:\n    df = df.withColumn(name, F.col(name) + VALUE)",
    "for name in ['qty', 'net', 'qty']:\n    df = df.withColumn(name, F.abs(name))",
    "for n in range(3):\n    df = df.withColumn(f'@_{n}', VALUE + n)",
    "for name, kind in df.dtypes:\n    if kind == 'int':\n"
    "        df = df.withColumn(name, F.col(name).cast('long'))",
    "for n in (2, 3):\n    df = df.withColumn('net', F.col('net') * n)",
    "for name in df.columns:\n    df = df.withColumnRenamed(name, name.lower())",
    "\n".join(f"df = df.withColumn('{it}', VALUE)" for it in "$@@"),
    "df2 = df.filter(F.col('id') > 0)\ndf = df2.dropDuplicates()",
]


def statement(rng: random.Random) -> str:
    if rng.random() < 0.4:
        return rng.choice(BLOCKS)
    steps = rng.choices(STEPS, k=rng.randint(2, 8))
    # A bound column must still be one of the frame that it is used on.
    steps[1:] = [re.sub(r"df\.(\$|id)|df\['\$'\]", "F.col('$')", it) for it in steps[1:]]
    joint = rng.choice([".", " \\\n    .", "\n    .", "  # why\n    ."])
    chain = joint.join(["df", *steps])
    return f"df = ({chain})" if "\n" in joint and "\\" not in joint else f"df = {chain}"


def program(rng: random.Random) -> str:
    body = "\n".join(statement(rng) for _ in range(rng.randint(1, 3)))
    body = re.sub("VALUE", lambda _: f"({rng.choice(VALUES)})", body)
    body = re.sub(r"\$", lambda _: rng.choice(["net", "qty"]), body)
    body = re.sub("@", lambda _: rng.choice(["extra", "bonus", "score", "rate"]), body)
    alias = rng.choice(list(IMPORTS))
    lines = ["by_id = Window.partitionBy('id').orderBy('qty')", *body.split("\n"), "return df"]
    function = "".join(f"    {it}\n" for it in lines).replace("F.", alias)
    imports = f"from pyspark.sql import Window\n{IMPORTS[alias]}\n"
    return f"{imports}\n\ndef build(df, shops):\n{function}\n{DATA}"


def main(binary: str, count: str = "25", seed: str = "1") -> int:
    rng, spark = random.Random(int(seed)), start_session()
    passed = failed = 0
    with tempfile.TemporaryDirectory() as folder:
        job = Path(folder, "job.py")
        # Only programs that work and that get fixed count, so a fixer that does nothing runs out.
        for _ in range(3 * int(count)):
            job.write_text(source := program(rng))
            before = run(spark, job)
            command = [binary, "--isolated", "--select", "all", "--write", str(job)]
            subprocess.run(command, check=True, capture_output=True)
            if before.failed or job.read_text() == source:
                continue
            if run(spark, job) == before:
                passed += 1
            else:
                failed += 1
                print("differs:", source, job.read_text(), sep="\n", flush=True)
            if passed + failed == int(count):
                break
    print(f"Pipelines-{spark.version}: {passed} passed, {int(count) - passed} failed")
    return 0 if passed == int(count) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))

"""Time sparkfix's actual output beside its input on local Spark.

"$(scripts/environment spark-4.3.0)/python" scripts/spark_benchmark.py
"""

from __future__ import annotations

import os
import statistics
import subprocess
import sys
import tempfile
import time
from typing import Any

from corpus import release_binary
from pyspark.sql import SparkSession

RUNS = 5
HEAD = "from pyspark.sql import functions as F\n"
WIDE = HEAD + "df = wide\n"
SINK = 'rows.withColumn("out", f("{}")).write.format("noop").mode("overwrite").save()\n'
# Rule, what is timed, and the program.
PROGRAMS = [
    (
        "with-column-loop",
        "Planning a loop over 100 columns",
        WIDE + 'for c in df.columns:\n    df = df.withColumn(c, F.col(c).cast("string"))\n',
    ),
    (
        "with-column-chain",
        "Planning 20 calls in a row",
        WIDE + "".join(f'df = df.withColumn("n{i}", F.col("c{i}") + 1)\n' for i in range(20)),
    ),
    (
        "python-udf",
        "`strip().upper()` on 2 million rows",
        HEAD + "f = F.udf(lambda s: s.strip().upper())\n" + SINK.format("text"),
    ),
    (
        "python-udf",
        "Three bands of a number on 2 million rows",
        HEAD + 'f = F.udf(lambda x: "a" if x < 5 else "b" if x < 50 else "c")\n' + SINK.format("x"),
    ),
]


def seconds(program: str, scope: dict[str, Any]) -> float:
    start = time.perf_counter()
    exec(program, dict(scope))
    return time.perf_counter() - start


def main() -> None:
    binary = os.environ.get("SPARKFIX") or release_binary()
    os.environ["PYSPARK_PYTHON"] = sys.executable
    builder = SparkSession.builder.master("local[1]").config("spark.driver.host", "127.0.0.1")
    spark = builder.config("spark.ui.showConsoleProgress", "false").getOrCreate()
    with tempfile.TemporaryDirectory() as folder:
        columns = ["concat(' item ', id) AS text", "CAST(id % 100 AS DOUBLE) AS x"]
        spark.range(2_000_000).selectExpr(*columns).write.mode("overwrite").parquet(folder)
        wide = spark.range(5).selectExpr(*(f"id AS c{i}" for i in range(100)))
        scope = {"wide": wide, "rows": spark.read.parquet(folder)}
        print(f"| Spark {spark.version} | Before | After | Ratio |\n|---|--:|--:|--:|")
        for rule, title, before in PROGRAMS:
            command = [binary, "--isolated", "--write", "--unsafe-fixes", "--select", rule, "-"]
            after = subprocess.check_output(command, input=before, text=True)
            if after == before:
                sys.exit(f"{rule} did not fix its program")
            rounds = [[seconds(it, scope) for it in (before, after)] for _ in range(RUNS + 1)]
            old, new = map(statistics.median, zip(*rounds[1:], strict=True))
            print(f"| `{rule}`: {title} | {old:.2f} s | {new:.2f} s | {old / new:.1f} |")


if __name__ == "__main__":
    main()

"""Show what ten times the input costs `sparkfix --diff --select all`, along each dimension."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Callable
from pathlib import Path

from benchmark import measure
from corpus import release_binary

HEAD = "from pyspark.sql import functions as F\n\ndf = spark.table('trips')\n"
LATE = "df = df.filter(df.days_{0} > 14) \\\n    .join(other, 'id')\n"
FUNCTION = """
def step_{0}(loans, other):
    for name in ['a', 'b']:
        loans = loans.withColumn(name, F.trim(name))
    return loans.dropna().distinct().join(other, 'id').groupBy('a').count().limit(9)
"""


def repeated(template: str, count: int) -> str:
    return "".join(template.format(index) for index in range(count))


def job_folder(index: int) -> list[str]:
    """The files of one folder: its `utils.py`, and a job that takes every name of it."""
    utils = HEAD + LATE.format(index)
    return [utils, "from utils import *\n" + utils]


FOLDERS = "Folders with `from utils import *`"

# The smaller size, and the files for a size.
DIMENSIONS: dict[str, tuple[int, Callable[[int], list[str]]]] = {
    FOLDERS: (600, lambda n: [text for index in range(n) for text in job_folder(index)]),
    "Files": (200, lambda n: [HEAD + repeated(FUNCTION, 5)] * n),
    "Statements": (2000, lambda n: [HEAD + repeated("df = df.drop('c{0}')\n", n)]),
    "Findings": (500, lambda n: [HEAD + repeated(LATE, n)]),
    "Functions with findings": (200, lambda n: [HEAD + repeated(FUNCTION, n)]),
    "Cells": (500, lambda n: [HEAD + repeated("# %%\n" + LATE, n)]),
    "Calls in a chain": (100, lambda n: [HEAD + "x = df" + repeated(".filter(df.c{0} > 0)", n)]),
}


def main() -> None:
    command = [os.environ.get("SPARKFIX") or release_binary(), "--diff", "--select", "all"]
    print("| Ten times the | From | Time | Ratio | Memory ratio |\n|---|--:|--:|--:|--:|")
    for name, (size, make) in DIMENSIONS.items():
        costs = []
        for count in (size, 10 * size):
            with tempfile.TemporaryDirectory() as folder:
                for index, text in enumerate(make(count)):
                    path = Path(folder, f"job_{index}.py")
                    if name == FOLDERS:
                        path = Path(
                            folder, f"p{index // 2}", "main.py" if index % 2 else "utils.py"
                        )
                        path.parent.mkdir(exist_ok=True)
                    path.write_text(text)
                costs.append(min(measure(command, Path(folder)) for _ in range(3)))
        (small, less), (large, more) = costs
        times = f"{small * 1000:.0f} to {large * 1000:.0f} ms"
        print(
            f"| {name} | {size} | {times} | {large / small:.1f} | {more / less:.1f} |", flush=True
        )


if __name__ == "__main__":
    main()

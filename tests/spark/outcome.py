"""Run a PySpark program on a local session, and describe what it computes.

A program gets the session as the global `spark`, as in a notebook, and leaves its answer in the
global `result`. Two programs agree when they print the same text and their results are equal, or
when both raise the same class of error. A DataFrame is compared by column names, order and types
and by its rows in any order; return `df.collect()` where the order of rows matters.
"""

from __future__ import annotations

import contextlib
import io
import logging
import os
import sys
import tempfile
import warnings
from dataclasses import dataclass
from pathlib import Path

from pyspark.sql import DataFrame, SparkSession

CONNECT_SERVER = "SPARKFIX_CONNECT_SERVER"


@dataclass(frozen=True)
class Outcome:
    value: str
    printed: str
    failed: bool = False


def start_session() -> SparkSession:
    """A local session, or a client of the Connect server that `on_connect.py` has started."""
    logging.disable(logging.CRITICAL)
    warnings.simplefilter("ignore")
    if server := os.environ.get(CONNECT_SERVER):
        return SparkSession.builder.remote(server).getOrCreate()
    os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
    os.environ.setdefault("SPARK_LOCAL_IP", "127.0.0.1")
    spark = (
        SparkSession.builder.master("local[1]")
        .config("spark.ui.enabled", "false")
        .config("spark.ui.showConsoleProgress", "false")
        .config("spark.sql.shuffle.partitions", "1")
        .config("spark.sql.session.timeZone", "UTC")
        .config("spark.sql.warehouse.dir", tempfile.mkdtemp())
        .config("spark.driver.extraJavaOptions", "-XX:TieredStopAtLevel=1")
        .getOrCreate()
    )
    spark.sparkContext.setLogLevel("OFF")
    return spark


def engine(spark: SparkSession) -> str:
    return f"{spark.version}{'-connect' if CONNECT_SERVER in os.environ else ''}"


def describe(value: object) -> str:
    if isinstance(value, DataFrame):
        columns = [(field.name, field.dataType.simpleString()) for field in value.schema]
        return f"{columns} {sorted(repr(tuple(row)) for row in value.collect())}"
    if isinstance(value, list | tuple) and type(value) in (list, tuple):
        return "[" + ", ".join(map(describe, value)) + "]"
    if type(value) is dict:
        return describe(list(value.items()))
    return repr(value)


def run(spark: SparkSession, program: Path) -> Outcome:
    scope = {"__name__": "__main__", "spark": spark}
    printed = io.StringIO()
    try:
        with contextlib.redirect_stdout(printed):
            exec(compile(program.read_bytes(), str(program), "exec"), scope)
            return Outcome(describe(scope["result"]), printed.getvalue())
    except Exception as error:
        return Outcome(type(error).__name__, printed.getvalue(), failed=True)

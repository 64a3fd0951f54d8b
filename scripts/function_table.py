"""Write src/spark/functions.txt from what real Spark says about `pyspark.sql.functions`.

    function_table.py PYTHON_WITH_OLDEST_SPARK PYTHON_WITH_NEWEST_SPARK > src/spark/functions.txt

Annotations do not say whether a string argument is a column's name or a literal, so each
parameter is probed. A probe that fails counts as a column's name, the cautious answer.
"""

from __future__ import annotations

import inspect
import json
import re
import subprocess
import sys
from collections.abc import Callable
from typing import Any

HEADER = """\
# The functions of pyspark.sql.functions. Written by scripts/function_table.py.
# name, first version, class, star (the versions whose star import binds it), parameters.
# A string is a column's name for a bare parameter and a literal for one that ends in `=`.
# A parameter that ends in `!` takes no Column. `*` marks the one that repeats."""

GROUPS = {"agg_funcs": "aggregate", "window_funcs": "window", "generator_funcs": "generator"}
# What Spark's catalogue does not tell, or knows under another name.
CLASSES = {
    "aggregate": "countDistinct count_distinct sumDistinct sum_distinct approxCountDistinct "
    "product listagg_distinct string_agg_distinct grouping grouping_id",
    "generator": "json_tuple window session_window",
    "random": "rand randn randstr uniform uuid shuffle monotonically_increasing_id "
    "spark_partition_id input_file_name input_file_block_start input_file_block_length "
    "raise_error assert_true aes_encrypt",
    "opaque": "call_udf call_function reflect java_method try_reflect",
    "other": "udf udtf pandas_udf arrow_udf arrow_udtf broadcast",
}


def sample(annotation: str) -> object:
    from pyspark.sql import functions as F

    if "Callable" in annotation:
        return lambda value: value
    if "Column" in annotation:
        return F.col("other")
    return 1 if "int" in annotation else "text"


def marker(function: Callable[..., Any], probed: inspect.Parameter) -> str:
    annotation = str(probed.annotation)
    if "ColumnOrName" in annotation:
        return ""
    if "Column" not in annotation and "Any" not in annotation:
        return "!"
    parameters = list(inspect.signature(function).parameters.values())
    arguments = [
        "probed" if each == probed else sample(str(each.annotation))
        for index, each in enumerate(parameters)
        if index <= parameters.index(probed) or each.default is each.empty
    ]
    try:
        column = function(*arguments)._jc
        tree = column.node() if "node" in dir(column) else column.expr()
        named = re.search(r"'probed|UnresolvedAttribute\(\w+\(probed", tree.toString())
    except Exception:
        return "" if "str" in annotation else "="
    return "" if named else "="


def probe() -> dict[str, Any]:
    from pyspark.sql import SparkSession
    from pyspark.sql import functions as F

    spark: Any = SparkSession.builder.master("local[1]").getOrCreate()
    catalog = spark._jsparkSession.sessionState().catalog()
    starred: dict[str, Any] = {}
    exec("from pyspark.sql.functions import *", starred)
    table = {}
    for name, function in inspect.getmembers(F, inspect.isfunction):
        since = re.search(r"versionadded:: (\d+\.\d+)", function.__doc__ or "")
        if name.startswith("_") or not since:
            continue
        try:
            identifier = spark._jvm.org.apache.spark.sql.catalyst.FunctionIdentifier(name)
            group = catalog.lookupFunctionInfo(identifier).getGroup()
        except Exception:
            group = ""
        parameters = [
            ["*" * (each.kind is each.VAR_POSITIONAL) + each.name, marker(function, each)]
            for each in inspect.signature(function).parameters.values()
        ]
        table[name] = [since[1], GROUPS.get(group, "scalar"), name in starred, parameters]
    return table


def main(pythons: list[str]) -> None:
    if not pythons:
        print(json.dumps(probe()))
        return
    outputs = (subprocess.check_output([python, __file__]) for python in pythons)
    old, new = (json.loads(output.splitlines()[-1]) for output in outputs)
    overrides = {name: kind for kind, names in CLASSES.items() for name in names.split()}
    print(HEADER)
    for name, (since, kind, _, parameters) in sorted((old | new).items()):
        before = dict(old[name][3]) if name in old else {}
        words = [
            word + min(mark, before.get(word, mark), key=["", "=", "!"].index)
            for word, mark in parameters
        ]
        stars = (bool(name in old and old[name][2]), bool(name in new and new[name][2]))
        star = {(True, True): "all", (True, False): "3"}.get(stars, "4")
        print(name, since, overrides.get(name, kind), star, *words)


if __name__ == "__main__":
    main(sys.argv[1:])

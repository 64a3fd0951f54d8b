"""Print, as JSON, the class and the result types that real Spark's analyser gives each function."""

from __future__ import annotations

import inspect
import itertools
import json
import re
import warnings
from collections.abc import Iterator
from typing import Any

from py4j import java_gateway, protocol  # type: ignore[import-untyped]
from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

from .calls import Function, public_functions, required, slots
from .findings import Analysis

TYPES = [
    *("string", "binary", "boolean", "int", "bigint", "float", "double", "decimal(12,3)"),
    *("date", "timestamp", "timestamp_ntz", "interval day", "interval year"),
    # Two of each shape, or a result that follows the elements would look fixed.
    *("array<int>", "array<string>", "array<float>", "array<array<int>>", "array<array<string>>"),
    *("map<string,int>", "map<int,string>", "struct<a:int>", "struct<b:string>"),
    *("array<struct<a:int,b:int>>", "array<struct<a:string,b:string>>"),
]
NEWER_TYPES = ["variant", "time", "timestamp_ltz(9)", "timestamp_ntz(9)"]
# Literals that are checked before a job runs, by the name of their parameter.
LITERALS = {
    "charset": "UTF-8",
    "collation": "UNICODE",
    "numBits": 256,
    "path": "$.a",
    "schema": "a int",
    "targetType": "int",
    "unit": "DAY",
}
MOST_TRIES = 1200


class Analyser:
    def __init__(self) -> None:
        builder = SparkSession.builder.master("local[1]").config("spark.ui.enabled", "false")
        builder.config("spark.python.sql.dataFrameDebugging.enabled", "false")
        builder.config("spark.sql.timeType.enabled", "true")
        builder.config("spark.sql.timestampNanosTypes.enabled", "true")
        spark: Any = builder.getOrCreate()
        spark.sparkContext.setLogLevel("OFF")
        # Most calls are refused, and PySpark is slow to translate each exception.
        java_gateway.get_return_value = protocol.get_return_value
        types = TYPES + NEWER_TYPES * (not spark.version.startswith("3"))
        casts = [f"cast(null as {each}) c{index}" for index, each in enumerate(types)]
        self.frame = spark.range(1).selectExpr(*casts)._jdf
        self.sequence = spark._jvm.PythonUtils.toSeq
        self.columns: list[object] = [F.col(f"c{index}") for index in range(len(types))]
        # Null is a literal of every type, so it makes most calls valid.
        self.literals: list[object] = [F.lit(each) for each in (None, 1, 0.5, "9", [0.5])]
        self.window = Window.orderBy("c0")

    def plan(self, column: Any) -> Any:
        return self.frame.select(self.sequence([column._jc])).queryExecution().analyzed()

    def analyse(self, function: Function, arguments: list[object]) -> tuple[Any, bool] | None:
        """The plan of a call that Spark accepts, and whether it needed a window."""
        try:
            column = function(*arguments)
            try:
                return self.plan(column), False
            except protocol.Py4JJavaError as error:
                if "OVER clause" not in error.java_exception.getMessage():
                    raise
                return self.plan(column.over(self.window)), True
        except Exception:
            return None

    def choices(self, parameter: inspect.Parameter) -> list[object]:
        annotation = str(parameter.annotation)
        if "Callable" in annotation:
            return [lambda x: x.isNull(), lambda x, y: x.isNull(), lambda x: x, lambda x, y: x]
        if parameter.name in LITERALS and re.search(r"\b(str|int)\b", annotation):
            return [LITERALS[parameter.name], *self.columns * ("Column" in annotation)]
        if "Any" in annotation:
            # 3.5 takes no Column for some of these.
            return [1, *self.columns]
        if "Column" in annotation:
            return self.literals + self.columns
        plain = {"Mapping": {}, "Dict": {}, "bool": True, "int": 1, "float": 0.1}
        return [next((plain[each] for each in plain if each in annotation), "1 day")]

    def first_call(self, function: Function, choices: list[list[object]]) -> list[object] | None:
        """Some call that Spark accepts, with few departures from the first choices."""
        indices = itertools.product(*(range(len(each)) for each in choices[:3]))
        for picks in sorted(indices, key=lambda picks: sum(map(bool, picks)))[:MOST_TRIES]:
            padded = itertools.chain(picks, itertools.repeat(0))
            arguments = [each[pick] for each, pick in zip(choices, padded, strict=False)]
            if self.analyse(function, arguments):
                return arguments
        return None

    def variants(
        self, first: list[object], choices: list[list[object]], settled: int
    ) -> Iterator[list[object]]:
        """The call with each type in one, two or all places: `lpad` is binary only for two."""
        places = [index for index, each in enumerate(choices) if len(each) >= len(self.columns)]
        pairs = itertools.combinations(places[:3], 2)
        groups = dict.fromkeys([*itertools.combinations(places, 1), *pairs, tuple(places)])
        fresh = [group for group in groups if group and group[-1] >= settled]
        yield first
        for group, value in itertools.product(fresh, self.literals + self.columns):
            yield [value if index in group else each for index, each in enumerate(first)]

    def accepted(self, function: Function) -> Iterator[tuple[Any, bool]]:
        every = [self.choices(each) for each in slots(function)]
        # The number of leading places that a shorter call has varied already.
        settled = 0
        for count in range(required(function), len(every) + 1):
            first = self.first_call(function, every[:count])
            if first is not None:
                calls = self.variants(first, every[:count], settled)
                yield from filter(None, (self.analyse(function, each) for each in calls))
                settled = count

    def describe(self, function: Function) -> Analysis:
        classes: list[str] = []
        results: set[str] = set()
        for plan, windowed in self.accepted(function):
            classes = classes or ["window" if windowed else class_of(plan)]
            results.add(plan.schema().head().dataType().simpleString())
            if len(results) > 1:
                break
        return Analysis(classes=classes, results=sorted(results))


def class_of(plan: Any) -> str:
    if plan.nodeName() == "Aggregate":
        return "aggregate"
    if plan.children().head().nodeName() == "Generate":
        return "generator"
    return "scalar" if plan.deterministic() else "random"


def main() -> None:
    warnings.simplefilter("ignore")
    analyser = Analyser()
    functions = public_functions().items()
    print(json.dumps({name: analyser.describe(function) for name, function in functions}))


if __name__ == "__main__":
    main()

"""The rows of functions.txt and star_leaks.txt."""

from __future__ import annotations

import re
from collections.abc import Iterator

from .findings import Analysis, Signature, Surface
from .history import latest_run, parameter_words, since
from .marks import PLAIN
from .synonyms import SYNONYMS

HEADER = """\
# The functions of pyspark.sql.functions. Written by scripts/api_tables.py.
# NAME SAME SINCE CLASS STAR RESULT PARAMETER...
# SAME is the function of which this is another spelling, or `-`.
# SINCE is the first version that has it. 0.0 stands for 3.0 and earlier.
# STAR is FIRST-LAST, the latest run of versions whose star import binds it, or `-` for none.
# RESULT is its type where no argument changes that, or `?`. It disregards collations, and
# `timestamp` assumes the default spark.sql.timestampType.
# A string is a column's name for a bare PARAMETER and a literal for one that ends in `=`.
# One that ends in `!` takes no Column in any version, classic or Connect.
# `*` marks the one that repeats, and `@VERSION` one that came after the function."""
LEAKS_HEADER = """\
# What else `from pyspark.sql.functions import *` binds. Written by scripts/api_tables.py.
# NAME STAR, where STAR is as in functions.txt."""

# What the analysed plan does not tell, and functions of which the probe finds no valid call.
CLASSES = {
    "scalar": "col aggregate array_insert map_zip_with zip_with unwrap_udt window_time",
    "aggregate": "grouping grouping_id",
    "generator": "window session_window",
    "random": "raise_error assert_true aes_encrypt",
    "opaque": "call_udf call_function reflect try_reflect",
    "other": "udf udtf pandas_udf arrow_udf arrow_udtf broadcast",
}
UNKNOWN_RESULTS = (
    # These depend on a literal's value or on a callback, which the probe does not vary.
    "col expr from_csv from_json from_xml variant_get try_variant_get extract date_part collate "
    "transform transform_keys transform_values "
    # Partition transforms have a type but no value.
    "bucket years months days hours"
)
# Connect only finds out that these got no string when it sends the plan.
MARKS: dict[str, Signature] = {"col": {"col": PLAIN}, "expr": {"str": PLAIN}}


def star(name: str, surfaces: dict[str, Surface]) -> str:
    return latest_run({version: name in each["starred"] for version, each in surfaces.items()})


def class_of(name: str, found: list[Analysis]) -> str:
    listed = {kind for kind, names in CLASSES.items() if SYNONYMS.get(name, name) in names.split()}
    kinds = listed or {kind for each in found for kind in each["classes"]}
    if len(kinds) != 1:
        raise SystemExit(f"{name} has the classes {sorted(kinds)}: list it in CLASSES")
    return kinds.pop()


def result_of(name: str, kind: str, found: list[Analysis]) -> str:
    results = {result for each in found for result in each["results"] or ["?"]}
    if kind in ("generator", "opaque", "other") or len(results) != 1:
        return "?"
    result = results.pop()
    # A precision or a field comes from a literal more often than not.
    is_plain = re.fullmatch(r"[a-z_<>,]+", result)
    return result if is_plain and SYNONYMS.get(name, name) not in UNKNOWN_RESULTS.split() else "?"


def names(surfaces: dict[str, Surface]) -> set[str]:
    return {name for surface in surfaces.values() for name in surface["functions"]}


def row(name: str, surfaces: dict[str, Surface], found: list[Analysis]) -> list[str]:
    versions = {
        version: surface["functions"][name]
        for version, surface in surfaces.items()
        if name in surface["functions"]
    }
    kind = class_of(name, found)
    return [
        name,
        SYNONYMS.get(name, "-"),
        since(next(iter(versions))),
        kind,
        star(name, surfaces),
        result_of(name, kind, found),
        *parameter_words(versions, MARKS.get(SYNONYMS.get(name, name), {})),
    ]


def check_synonyms(table: dict[str, list[str]]) -> None:
    def shape(name: str) -> tuple[str, str, int]:
        _, _, _, kind, _, result, *parameters = table[name]
        return kind, result, len(parameters)

    for name, same in SYNONYMS.items():
        if same in SYNONYMS or shape(name) != shape(same):
            raise SystemExit(f"{name} is no synonym of {same}")
    for name in table:
        if not SYNONYMS.get(name, name).islower():
            raise SystemExit(f"{name} needs a synonym in snake case")


def rows(surfaces: dict[str, Surface], analyses: list[dict[str, Analysis]]) -> list[list[str]]:
    table = {
        name: row(name, surfaces, [each[name] for each in analyses if name in each])
        for name in sorted(names(surfaces))
    }
    check_synonyms(table)
    return [*table.values()]


def leaks(surfaces: dict[str, Surface]) -> Iterator[list[str]]:
    starred = {name for surface in surfaces.values() for name in surface["starred"]}
    return ([name, star(name, surfaces)] for name in sorted(starred - names(surfaces)))

"""Find out what a parameter takes, by passing it a string and a Column.

Annotations will not do: they lack in old versions, they do not say whether a string is a
column's name, and Connect takes a Column in many places where they promise none.
"""

from __future__ import annotations

import inspect
import itertools
from collections.abc import Iterator
from typing import Any

from .calls import Function, required, slots
from .stubs import Java

NAME, VALUE, PLAIN = "", "=", "!"
CAUTIOUS_FIRST = [NAME, VALUE, PLAIN]
CALLBACKS = {"f", "merge", "finish", "comparator"}


def cautious(marks: list[str]) -> str:
    return min(marks, key=CAUTIOUS_FIRST.index)


def annotated(parameter: inspect.Parameter) -> str:
    annotation = str(parameter.annotation)
    if "Callable" in annotation:
        return PLAIN
    return NAME if "ColumnOrName" in annotation else VALUE if "Column" in annotation else PLAIN


def refers(value: Any) -> bool:
    """Whether the column named `probed` is in an expression, classic or Connect."""
    if isinstance(value, Java):
        return ".col('probed')" in repr(value)
    if isinstance(value, list | tuple):
        return any(map(refers, value))
    if type(value).__name__ == "ColumnReference":
        return bool(value._unparsed_identifier == "probed")
    return type(value).__module__.startswith("pyspark") and refers([*vars(value).values()])


def calls(function: Function, index: int, probe: object, other: object) -> Iterator[list[object]]:
    """Lists of arguments with the probe at the index, in the hope that one is accepted."""
    every = slots(function)
    for count in {max(index + 1, required(function)), len(every)}:
        choices: list[list[object]] = []
        for position, each in enumerate(every[:count]):
            if position == index:
                choices.append([probe])
            elif each.name in CALLBACKS:
                choices.append([lambda first, second=None: first])
            elif each.default is each.empty:
                choices.append([other, 1, "text"] if count < 6 else [other])
            else:
                choices.append([other, each.default])
        yield from map(list, itertools.product(*choices))


def reaches(function: Function, index: int, probe: object, other: object) -> bool:
    for arguments in calls(function, index, probe, other):
        try:
            result = function(*arguments)
        except Exception:
            continue
        if refers(result):
            return True
    return False


def probed(function: Function, name: str, col: Function) -> str:
    if name in CALLBACKS:
        return VALUE
    index = [each.name for each in slots(function)].index(name)
    if not reaches(function, index, col("probed"), col("other")):
        return PLAIN
    return NAME if reaches(function, index, "probed", col("other")) else VALUE

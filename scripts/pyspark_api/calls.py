"""Arguments for calling a function of which only the signature is known."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from typing import Any

Function = Callable[..., Any]


def parameters(function: Function) -> list[inspect.Parameter]:
    every = inspect.signature(function).parameters.values()
    return [each for each in every if each.name != "self" and each.kind is not each.VAR_KEYWORD]


def slots(function: Function) -> list[inspect.Parameter]:
    """A parameter for each argument. One that repeats gets two, as `greatest` wants."""
    return [
        each
        for each in parameters(function)
        for _ in range(2 if each.kind is each.VAR_POSITIONAL else 1)
    ]


def required(function: Function) -> int:
    return sum(each.default is each.empty for each in slots(function))


def public_functions() -> dict[str, Function]:
    from pyspark.sql import functions

    homes = ("pyspark.sql.functions", "pyspark.sql.pandas.functions")
    return {
        name: function
        for name, function in inspect.getmembers(functions, inspect.isfunction)
        if not name.startswith("_") and function.__module__.startswith(homes)
    }

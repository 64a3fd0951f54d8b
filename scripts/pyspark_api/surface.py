"""Print, as JSON, what the PySpark on the module path offers. It needs no JVM."""

from __future__ import annotations

import importlib
import inspect
import json
import re
import warnings
from collections.abc import Callable
from typing import Any

from . import marks, stubs
from .calls import Function, parameters, public_functions
from .findings import Signature, Surface

# The classes behind each heading of members.txt, as MODULE:CLASS under pyspark.sql.
CLASSES = {
    "Session": "session:SparkSession",
    "Builder": "session:SparkSession.Builder",
    "Reader": "readwriter:DataFrameReader",
    "StreamReader": "streaming:DataStreamReader streaming.readwriter:DataStreamReader",
    "DataFrame": "dataframe:DataFrame",
    "Helpers": "dataframe:DataFrameNaFunctions dataframe:DataFrameStatFunctions",
    "Grouped": "group:GroupedData",
    "Writer": "readwriter:DataFrameWriter readwriter:DataFrameWriterV2",
    "StreamWriter": "streaming:DataStreamWriter streaming.readwriter:DataStreamWriter",
    "Column": "column:Column",
    "Window": "window:Window window:WindowSpec",
}


def find(path: str) -> Any:
    """What MODULE:NAME is in this version, or None."""
    module, _, names = f"pyspark.sql.{path}".partition(":")
    try:
        found: Any = importlib.import_module(module)
    except ModuleNotFoundError as error:
        # Anything else is a dependency that wants a stub.
        if not module.startswith(str(error.name)):
            raise
        return None
    for name in names.split("."):
        found = getattr(found, name, None)
    return found


def signature(function: Function, mark: Callable[[inspect.Parameter], str]) -> Signature:
    return {
        "*" * (each.kind is each.VAR_POSITIONAL) + each.name: mark(each)
        for each in parameters(function)
    }


def probed(function: Function, col: Function) -> Signature:
    return signature(function, lambda each: marks.probed(function, each.name, col))


def functions() -> dict[str, list[Signature]]:
    return {
        name: [
            probed(function, find(f"{module}:col"))
            for module in ("functions", "connect.functions")
            if (function := find(f"{module}:{name}"))
        ]
        for name in public_functions()
    }


def members() -> dict[str, list[Signature]]:
    found: dict[str, list[Signature]] = {}
    for heading, paths in CLASSES.items():
        sides = (side + path for side in ("", "connect.") for path in paths.split())
        for owner in filter(None, map(find, sides)):
            attributes = re.findall(r"self\.(\w+) = ", inspect.getsource(owner))
            for name in [*dir(owner), *attributes]:
                member = inspect.getattr_static(owner, name, None)
                signatures = found.setdefault(f"{heading}.{name}", [])
                if inspect.isfunction(getattr(member, "__func__", member)):
                    signatures.append(signature(getattr(owner, name), marks.annotated))
    return found


def main() -> None:
    warnings.simplefilter("ignore")
    stubs.install()
    starred: dict[str, Any] = {}
    exec("from pyspark.sql.functions import *", {}, starred)
    print(json.dumps(Surface(starred=sorted(starred), functions=functions(), members=members())))


if __name__ == "__main__":
    main()

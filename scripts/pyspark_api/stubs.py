"""Stand-ins that let any version of PySpark build Columns with no JVM and no gRPC."""

from __future__ import annotations

import sys
from importlib.abc import Loader
from importlib.machinery import ModuleSpec
from typing import Any
from unittest.mock import MagicMock

# The cloudpickle of 3.0 does not load on a recent Python. The rest is Connect's transport.
STUBBED = ("pyspark.cloudpickle", "pyspark.sql.connect.proto", "google", "grpc", "zstandard")


class StubImporter(Loader):
    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        return ModuleSpec(name, self, is_package=True) if name.startswith(STUBBED) else None

    def create_module(self, spec: ModuleSpec) -> Any:
        # These are classes to be inherited from, which a mock cannot be.
        bases = {"RpcError": Exception}
        return MagicMock(__version__="99.0.0", __path__=[], **bases)

    def exec_module(self, module: object) -> None:
        pass


class Java:
    """A Java object that is the text of the calls that made it."""

    def __init__(self, text: str) -> None:
        self.__text = text

    def __repr__(self) -> str:
        return self.__text

    def __getattr__(self, name: str) -> Java:
        return Java(f"{self}.{name}")

    def __call__(self, *arguments: object) -> Java:
        from pyspark.sql import Column

        if any(isinstance(each, Column) for each in flatten(arguments)):
            raise TypeError("Py4J cannot send a Python Column")
        return Java(f"{self}({', '.join(map(repr, arguments))})")


def flatten(value: object) -> list[object]:
    if isinstance(value, list | tuple):
        return [leaf for each in value for leaf in flatten(each)]
    return [value]


def install() -> None:
    sys.meta_path.insert(0, StubImporter())
    from pyspark import SparkContext

    SparkContext._active_spark_context = MagicMock(_jvm=Java("jvm"))

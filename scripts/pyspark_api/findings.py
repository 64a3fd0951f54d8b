"""What the probes, each in the process of another PySpark, report."""

from __future__ import annotations

from typing import TypedDict

# The mark of each parameter in order, under a name that starts with `*` if it repeats.
Signature = dict[str, str]


class Surface(TypedDict):
    starred: list[str]
    # Each has a signature for each implementation, classic first. A property has none.
    functions: dict[str, list[Signature]]
    members: dict[str, list[Signature]]


class Analysis(TypedDict):
    # Both are empty if no call was accepted.
    classes: list[str]
    results: list[str]

"""The rows of signatures.txt."""

from __future__ import annotations

from collections.abc import Iterator

from .findings import Signature, Surface
from .history import ALWAYS, parameter_words, since
from .marks import NAME, PLAIN, VALUE
from .surface import CLASSES

HEADER = """\
# The signatures of the members in members.txt. Written by scripts/api_tables.py.
# HEADING.SPELLING SINCE PARAMETER...
# SINCE and PARAMETER are as in functions.txt. A member that PySpark lacks has 0.0 and `*args!`."""

# Where the annotations mislead.
MARKS: dict[str, Signature] = {
    "Session.sql": {"args": VALUE},
    "DataFrame.join": {"on": NAME},
    "DataFrame.toDF": {"*cols": PLAIN},
    "DataFrame.hint": {"*parameters": NAME},
    "DataFrame.describe": {"*cols": NAME},
    "DataFrame.crosstab": {"col1": NAME, "col2": NAME},
    "DataFrame.freqItems": {"cols": NAME},
    "Helpers.sampleBy": {"col": NAME},
    "Column.isin": {"*cols": VALUE},
    "Column.getItem": {"key": VALUE},
    "Column.getField": {"name": VALUE},
    "Column.when": {"value": VALUE},
    "Column.otherwise": {"value": VALUE},
    "Column.over": {"window": VALUE},
}
# What these read from **kwargs.
KEYWORDS = {
    "DataFrame.orderBy": ["ascending!"],
    "DataFrame.sortWithinPartitions": ["ascending!"],
    "Column.alias": ["metadata!"],
}


def listed(members: str) -> Iterator[tuple[str, str, bool]]:
    """Each spelling in members.txt, the first spelling of its member, and if it is a property."""
    heading = ""
    for word, *_ in filter(None, map(str.split, members.splitlines())):
        if word.endswith(":"):
            heading = word[:-1]
        elif heading in CLASSES and not word.startswith("#"):
            for member in word.split(","):
                names = [f"{heading}.{each.strip('.!~')}" for each in member.split("|")]
                yield from ((name, names[0], member.startswith(".")) for name in names)


def history(name: str, surfaces: dict[str, Surface]) -> dict[str, list[Signature]]:
    return {
        version: surface["members"][name]
        for version, surface in surfaces.items()
        if name in surface["members"]
    }


def rows(members: str, surfaces: dict[str, Surface]) -> Iterator[list[str]]:
    for name, first, is_property in listed(members):
        versions = history(first, surfaces)
        added = since(next(iter(history(name, surfaces) or versions), ALWAYS))
        if is_property:
            yield [name, added]
        elif versions:
            words = parameter_words(versions, MARKS.get(first, {}))
            yield [name, added, *words, *KEYWORDS.get(first, [])]
        else:
            yield [name, added, "*args!"]


def notes(members: str, surfaces: dict[str, Surface]) -> Iterator[str]:
    names = [name for name, _, _ in listed(members)]
    yield "In no version: " + " ".join(name for name in names if not history(name, surfaces))
    yield "Not in members.txt: " + " ".join(
        name
        for name, signatures in [*surfaces.values()][-1]["members"].items()
        if name.startswith(("DataFrame.", "Column.")) and "._" not in name
        if signatures and name not in names
    )

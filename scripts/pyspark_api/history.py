"""Merge what the versions say into the words of a row."""

from __future__ import annotations

from .findings import Signature
from .marks import cautious

OLDEST = "3.0"
ALWAYS = "0.0"


def since(version: str) -> str:
    return ALWAYS if version == OLDEST else version


def latest_run(holds: dict[str, bool]) -> str:
    """The last unbroken run of versions, as FIRST-LAST. One that goes on has no LAST."""
    first = last = previous = ""
    for version, held in holds.items():
        if held:
            first, last = first if holds.get(previous) else since(version), version
        previous = version
    return f"{first}-{'' if last == previous else last}"


def counterpart(name: str, newest: Signature, older: Signature) -> str | None:
    """What an older signature calls a parameter, which may have been renamed in its place."""
    if name in older:
        return name
    in_place = dict(zip(newest, older, strict=False)).get(name)
    return None if in_place in newest else in_place


def parameter_words(versions: dict[str, list[Signature]], fixed: Signature) -> list[str]:
    """The newest parameters, each with its most cautious mark unless that is fixed."""
    newest = [*versions.values()][-1][0]
    words = []
    for name in newest:
        found = [
            (version, signature[older])
            for version, signatures in versions.items()
            for signature in signatures
            if (older := counterpart(name, newest, signature))
        ]
        mark = fixed.get(name, cautious([mark for _, mark in found]))
        added = found[0][0]
        words.append(name + mark + ("" if added == next(iter(versions)) else f"@{added}"))
    return words

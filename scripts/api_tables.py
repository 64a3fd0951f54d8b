"""Write the tables of PySpark's API in src/spark, from each minor version's source and real Spark.

It needs Java and takes about six minutes.
"""

from __future__ import annotations

import argparse
import sys
from collections.abc import Iterable

from corpus import ROOT
from pyspark_api import function_table, member_table, sources

FOLDER = ROOT / "src/spark"


def text(header: str, rows: Iterable[list[str]]) -> str:
    return "\n".join([header, *map(" ".join, rows), ""])


def tables() -> dict[str, str]:
    surfaces, analyses = sources.surfaces(), sources.analyses()
    members = (FOLDER / "members.txt").read_text()
    print(*member_table.notes(members, surfaces), sep="\n")
    return {
        "functions.txt": text(function_table.HEADER, function_table.rows(surfaces, analyses)),
        "star_leaks.txt": text(function_table.LEAKS_HEADER, function_table.leaks(surfaces)),
        "signatures.txt": text(member_table.HEADER, member_table.rows(members, surfaces)),
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if stale")
    check = parser.parse_args().check
    stale = False
    for name, table in tables().items():
        path = FOLDER / name
        if not check:
            path.write_text(table)
        elif not path.exists() or path.read_text() != table:
            print(f"{path.relative_to(ROOT)} is out of date", file=sys.stderr)
            stale = True
    return int(stale)


if __name__ == "__main__":
    sys.exit(main())

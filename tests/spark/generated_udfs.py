"""Generate UDFs from the supported subset, and run each beside its translation on awkward values.

generated_udfs.py SPARKFIX [COUNT [SEED]]
"""

from __future__ import annotations

import datetime
import itertools
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from outcome import start_session

TEXTS = [
    None,
    "",
    " ",
    "a",
    "\tAb c\n",
    "ß-é.ü",
    "\xa0x@y@z\u2003",
    "a--b---c",
    "0٣7",
    "😀 a",
    "None",
]
INTS = [None, 0, 1, -7, 30, 2**31 - 1, -(2**31)]
DOUBLES = [None, 0.0, -0.0, 2.5, -90.0, 30.0, float("nan"), float("inf"), 1e300]
DATES = [None, datetime.date(2024, 2, 29), datetime.date(1999, 12, 31), datetime.date(2021, 1, 3)]
VALUES: list[list[Any]] = [TEXTS, TEXTS[3:] + TEXTS[:4], INTS, DOUBLES, DATES]
ROWS = [(row, *(it[row % len(it)] for it in VALUES)) for row in range(77)]
SCHEMA = "row int, s string, t string, n int, x double, d date"
GUARDS = ["{0} is None", "not {0}", "{0} == None"]
BATCH = 60

# In a template, S, I, X and B stand for a string, a small integer, a double and a condition.
GRAMMAR = {
    "S": [
        *("s", "t", "S.upper()", "S.lower()", "S.strip()", "S.lstrip()", "S.rstrip()"),
        *('S.strip(" ")', 'S.strip("a-")', 'S.replace("-", "$1")', 'S.replace(".", "")'),
        *("S[:2]", "S[1:]", "S[1:3]", "S[-2:]", "S[:-1]", "S[::-1]", '(S + "z")[0]'),
        *('S.split("@")[0]', 'S.split("--")[-1]', 'S.split(".")[-1]', '(S + "|q").split("|")[1]'),
        *('"_".join(S.split())', 'S.split("-", 1)[-1]', 'S.rjust(4, "0")', '(S + "/" + S)'),
        *('(s or "n/a")', "(S if B else S)", 'f"{s}:{n}"', "str(I)", "d.isoformat()"),
        *('{"a": "one", "": "none"}.get(S, "other")', 're.sub(r"[^a-z0-9]+", "_", S)'),
        *(r're.sub(r"\s+", " ", S)', r're.sub(r"(a|b)-", r"\1$", S)', r're.sub(r"\d.", "", S)'),
    ],
    "I": [
        *("len(S)", 'S.find("a")', "(n % 7)", "(len(S) + 1)", "d.year", "d.month", "d.day"),
        *("d.weekday()", 'len(S.split("-"))', "max(I, 2)", "(I if B else -1)", "(n % 5 - 9) // 2"),
    ],
    "X": ["x", "(X * 1.5)", "(X + n * 0.5)", "(n / 4)", "abs(X)", "(2.5 - X)", "(X / 3.0)", "(-X)"],
    "B": [
        *('S == "a"', 'S != "a"', "s == t", "s != t", 's in ("a", "")', 't not in ["a", None]'),
        *('s not in ("a", " ")', '"a" in S', 'S.startswith(("a", " "))', 'S.endswith("c")'),
        *("X > 2", "X <= 30", "0 <= X < 30", "n >= 1", "n != 0", "x == 0", "I < 3", 'S < "b"'),
        *("t is None", "(not s)", "bool(x)", "bool(n)", "(B and B)", "(B or B)", "(not B)"),
        *('bool(re.match("a.*c", S))', 'bool(re.fullmatch("[a-c-]+", S))'),
        're.search("c$", S) is not None',
    ],
}
RESULTS = [("string", "S"), ("string", "S"), ("string", "I"), ("int", "I"), ("long", "(n * I)")]
RESULTS += [("double", "X"), ("boolean", "B"), ("array<string>", 'S.split("-")')]


def expand(template: str, rng: random.Random, depth: int) -> str:
    def choose(symbol: re.Match[str]) -> str:
        options = GRAMMAR[symbol[0]]
        leaves = [it for it in options if not re.search(r"\b[SIXB]\b", it)]
        chosen = expand(rng.choice(options if depth else leaves), rng, depth - 1)
        return f"({chosen})" if symbol[0] in "IB" else chosen

    return re.sub(r"\b[SIXB]\b", choose, template)


def generate(name: str, rng: random.Random) -> tuple[str, str]:
    """A UDF that raises on no row, and its call."""
    while True:
        declared, result = rng.choice(RESULTS)
        lines = [f"s = {expand('S', rng, 1)}"] * (rng.random() < 0.2)
        branch = [f"if {expand('B', rng, 2)}:", f"    return {expand(result, rng, 1)}"]
        lines += branch * (rng.random() < 0.5) + [f"return {expand(result, rng, 2)}"]
        used = [it for it in "stnxd" if re.search(rf"(?<![\\\w]){it}\b", "\n".join(lines))]
        guards = [rng.choice(GUARDS).format(it) for it in used if rng.random() < 0.7]
        lines = [f"if {' or '.join(guards)}:", "    return None"] * bool(guards) + lines
        source = f"def {name}({', '.join(used)}):\n" + "".join(f"    {it}\n" for it in lines)
        scope: dict[str, Any] = {"re": re}
        exec(source, scope)
        try:
            for row in ROWS:
                scope[name](*(row["stnxd".index(it) + 1] for it in used))
        except (AttributeError, TypeError, IndexError):
            continue
        arguments = ", ".join(f'"{it}"' for it in used)
        return f'@F.udf("{declared}")\n{source}', f'{name}({arguments}).alias("{name}")'


def program(udfs: list[tuple[str, str]]) -> str:
    head = "import re\n\nfrom pyspark.sql import functions as F\n\n\n"
    calls = "".join(f"    {call},\n" for _, call in udfs)
    frame = f'rows = spark.createDataFrame(ROWS, "{SCHEMA}")\n'
    return (
        head + "\n\n".join(it for it, _ in udfs) + f"\n\n{frame}result = rows.select(\n{calls})\n"
    )


def main(binary: str, count: str = "300", seed: str = "1") -> int:
    rng, spark, failed = random.Random(int(seed)), start_session(), 0
    udfs = (generate(f"udf_{index}", rng) for index in range(int(count)))
    while batch := list(itertools.islice(udfs, BATCH)):
        with tempfile.TemporaryDirectory() as folder:
            job = Path(folder, "job.py")
            job.write_text(before := program(batch))
            options = ["--isolated", "--select", "python-udf", "--unsafe-fixes", "--write"]
            subprocess.run([binary, *options, job], check=True, capture_output=True)
            after = job.read_text()
        columns = []
        for source in (before, after):
            scope: dict[str, Any] = {"spark": spark, "ROWS": ROWS}
            exec(source, scope)
            values = zip(*scope["result"].collect(), strict=True)
            columns.append(list(zip(scope["result"].dtypes, map(repr, values), strict=True)))
        for (source, _), old, new in zip(batch, *columns, strict=True):
            if source in after or old != new:
                failed += 1
                print(
                    "not translated:" if source in after else f"differs:\n{old}\n{new}",
                    source,
                    sep="\n",
                )
    print(f"UDFs-{spark.version}: {int(count) - failed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))

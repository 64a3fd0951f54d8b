"""Run sparkfix on cases and check, on real Spark, that each still computes the same.

    check_cases.py SPARKFIX PATH...

A case is `<rule>/<name>.py`, a program as outcome.py describes. Its first line is
`# expect: KIND [FLAG...]`:

    fixed      the rule rewrites it
    reported   the rule reports it
    same       a trap: the rule may rewrite it or not
    changed    the rule changes its result on purpose, to that of `<name>.intended.py`

Each case is fixed twice, by its own rule (with its flags and eager.toml) and by every rule (safe
fixes only). Apart from that one change, the result must stay the same, and a second run must
change nothing.
A case whose name starts with `test_` is fixed as a test file, and any other as a job. One with the
line `# needs: Spark 4` or `# needs: classic` is skipped on other engines.

`<name>.right.py` and `<name>.wrong.py` are rewrites for the tests of the engine's comparison.
"""

from __future__ import annotations

import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from outcome import engine, run, start_session
from pyspark.sql import SparkSession

KINDS = ("fixed", "reported", "same", "changed")
INTENDED = ".intended.py"
# Limits low enough for small programs to be fixed, and names taken as they are suggested.
EAGER = ["--config", str(Path(__file__).resolve().with_name("eager.toml"))]


def sparkfix(binary: str, copy: Path, *arguments: str) -> str:
    command = [binary, *arguments, copy.name]
    done = subprocess.run(
        command, cwd=copy.parent, capture_output=True, text=True, timeout=60, check=False
    )
    if done.returncode not in (0, 1):
        raise RuntimeError(f"exit {done.returncode}: {done.stderr.strip()[:200]}")
    return done.stdout


def faults(spark: SparkSession, binary: str, case: Path) -> Iterator[str]:
    rule, original = case.parent.name, case.read_bytes()
    kind, *flags = original.decode().splitlines()[0].removeprefix("# expect:").split()
    if kind not in KINDS:
        yield f"unknown kind {kind!r}"
        return
    before = run(spark, case)
    if before.failed:
        yield f"the case itself raises {before.value}"
        return
    intended = run(spark, case.with_suffix(INTENDED)) if kind == "changed" else before
    if intended.failed:
        yield f"{case.stem}{INTENDED} raises {intended.value}"
        return
    if kind == "changed" and intended == before:
        yield "the case has the intended result before any fix"
        return
    outcomes = {original: before}
    for selection, extra, expected in (
        (rule, [*EAGER, *flags], intended),
        ("all", ["--isolated"], before),
    ):
        with tempfile.TemporaryDirectory() as folder:
            copy = Path(folder, "test_job.py" if case.name.startswith("test_") else "job.py")
            copy.write_bytes(original)
            options = ["--select", selection, *extra]
            if (selection, kind) == (rule, "reported") and not json.loads(
                sparkfix(binary, copy, *options, "--output-format", "json")
            ):
                yield "not reported"
            sparkfix(binary, copy, *options, "--write")
            fixed = copy.read_bytes()
            if (selection, kind, fixed) == (rule, "fixed", original):
                yield "not fixed"
            if fixed not in outcomes:
                outcomes[fixed] = run(spark, copy)
            if outcomes[fixed] != expected:
                fault = "RESULT CHANGED" if expected == before else "RESULT NOT AS INTENDED"
                yield f"{fault} by --select {selection}: {str(outcomes[fixed])[:200]}"
            sparkfix(binary, copy, *options, "--write")
            if copy.read_bytes() != fixed:
                yield f"a second run of --select {selection} changed it again"


def main(arguments: list[str]) -> int:
    if len(arguments) < 2:
        sys.exit(__doc__)
    binary = str(Path(arguments[0]).resolve())
    paths = [Path(it).resolve() for it in arguments[1:]]
    files = (it for path in paths for it in ([path] if path.is_file() else path.rglob("*.py")))
    cases = sorted(it for it in files if len(it.suffixes) == 1)
    if not cases:
        sys.exit("no cases found")
    spark = start_session()
    lacks = {"Spark 4": spark.version < "4", "classic": engine(spark).endswith("connect")}
    needs = [f"# needs: {it}".encode() for it, is_lacking in lacks.items() if is_lacking]
    cases = [case for case in cases if not any(it in case.read_bytes() for it in needs)]
    failed = 0
    for case in cases:
        try:
            found = list(faults(spark, binary, case))
        except (RuntimeError, subprocess.TimeoutExpired) as error:
            found = [str(error)]
        if found:
            failed += 1
            print(f"{case.parent.name}/{case.name}: {'; '.join(found)}", flush=True)
    print(f"Spark-{engine(spark)}: {len(cases) - failed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

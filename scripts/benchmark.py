"""Time sparkfix beside ruff and pyspark-antipattern on the same files.

    benchmark.py [FOLDER...]        the corpus by default

The commands take turns, so that a busy moment costs each alike. Times are medians.
"""

from __future__ import annotations

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from corpus import ROOT, corpus, environment, release_binary

RUNS = 11


def measure(command: list[str], folder: Path) -> tuple[float, int]:
    """Wall seconds and peak KiB. A command that writes gets a copy, and `-` reads `job.py`."""
    if not {"--write", "--fix"}.isdisjoint(command):
        with tempfile.TemporaryDirectory() as scratch:
            return run(command, shutil.copytree(folder, Path(scratch, "copy")))
    return run(command, folder)


def run(command: list[str], folder: Path) -> tuple[float, int]:
    quiet = subprocess.DEVNULL
    with open(folder / "job.py" if "-" in command else os.devnull) as stdin:
        start = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, stdin=stdin, stdout=quiet, stderr=quiet)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in (0, 1, 2):
        sys.exit(f"{command} exited with {process.returncode}")
    return time.perf_counter() - start, usage.ru_maxrss


def compare(title: str, folder: Path, commands: dict[str, list[str]]) -> None:
    rounds = [[measure(it, folder) for it in commands.values()] for _ in range(RUNS + 1)][1:]
    columns = list(zip(*rounds, strict=True))
    times = [statistics.median(seconds for seconds, _ in column) for column in columns]
    print(f"\n{title}\n\n| Command | Time | Against the first | Peak memory |\n|---|--:|--:|--:|")
    for name, seconds, column in zip(commands, times, columns, strict=True):
        memory = max(peak for _, peak in column) / 1024
        print(
            f"| `{name}` | {seconds * 1000:.0f} ms | {seconds / times[0]:.1f} | {memory:.0f} MiB |"
        )


def floor_binary() -> str:
    build = ["cargo", "build", "--quiet", "--release", "--bench", "floor", "--message-format=json"]
    messages = map(json.loads, subprocess.check_output(build, cwd=ROOT).splitlines())
    return str(next(it["executable"] for it in messages if "floor" in str(it.get("executable"))))


def copy_spark_files(folder: Path, to: Path) -> None:
    for file in folder.rglob("*.py"):
        if b"pyspark" in file.read_bytes():
            (to / file.relative_to(folder)).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(file, to / file.relative_to(folder))


def main(folders: list[Path]) -> None:
    sparkfix, floor, tools = release_binary(), floor_binary(), environment("tools")
    ruff = [str(tools / "ruff"), "check", "--no-cache", "--isolated"]
    with tempfile.TemporaryDirectory() as scratch:
        if not folders:
            folders = [corpus(), Path(scratch, "its Spark files")]
            copy_spark_files(*folders)
        for folder in folders:
            files = sum(1 for it in folder.rglob("*") if it.suffix in (".py", ".ipynb"))
            finding = {
                "sparkfix": [sparkfix],
                "sparkfix --select all": [sparkfix, "--select", "all"],
                "sparkfix --output-format json": [sparkfix, "--output-format", "json"],
                "ruff check --no-cache": ruff,
                "pyspark-antipattern check": [str(tools / "pyspark-antipattern"), "check", "."],
                "parse only": [floor],
            }
            compare(f"{folder.name}: finding, in {files} files", folder, finding)
            fixing = {
                "sparkfix --diff": [sparkfix, "--diff"],
                "sparkfix --report": [sparkfix, "--report-file", f"{scratch}/report.md"],
                "sparkfix --write": [sparkfix, "--write"],
                "ruff check --no-cache --diff": [*ruff, "--diff"],
                "ruff check --no-cache --fix": [*ruff, "--fix"],
            }
            compare(f"{folder.name}: fixing", folder, fixing)
    with tempfile.TemporaryDirectory() as alone:
        job = ROOT / "examples/bike_share/jobs/station_usage.py"
        Path(alone, "job.py").write_bytes(job.read_bytes())
        one = {
            "sparkfix job.py": [sparkfix, "job.py"],
            "sparkfix --diff job.py": [sparkfix, "--diff", "job.py"],
            "sparkfix -": [sparkfix, "-"],
            "ruff check job.py": [*ruff, "job.py"],
            "ruff check --diff job.py": [*ruff, "--diff", "job.py"],
            "ruff check -": [*ruff, "-"],
        }
        compare("One small file", Path(alone), one)


if __name__ == "__main__":
    main([Path(it).resolve() for it in sys.argv[1:]])

"""Fetch each version of PySpark, and run the probes in it."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from corpus import ROOT, environment

from .findings import Analysis, Surface

RELEASES = "3.0.3 3.1.3 3.2.4 3.3.4 3.4.4 3.5.10 4.0.5 4.1.4 4.2.1 4.3.0"
REAL = ("3.5.10", "4.3.0")


def source(release: str) -> Path:
    target = ROOT / "target/pyspark" / release
    if not (target / "pyspark").exists():
        options = ["--quiet", "--no-deps", "--no-compile", "--target", str(target)]
        pip = [sys.executable, "-m", "pip", "install", *options, f"pyspark=={release}"]
        subprocess.run(pip, check=True)
        shutil.rmtree(target / "pyspark/jars")
    return target


def probe(module: str, release: str, *path: Path) -> Any:
    folder = environment(f"spark-{release}")
    variables = os.environ | {
        "PATH": f"{folder}{os.pathsep}{os.environ['PATH']}",
        "PYTHONPATH": os.pathsep.join(map(str, [ROOT / "scripts", *path])),
    }
    # Spark leaves folders behind where it runs.
    with tempfile.TemporaryDirectory() as scratch:
        command = [str(folder / "python"), "-m", f"{__package__}.{module}"]
        output = subprocess.check_output(command, env=variables, cwd=scratch)
    return json.loads(output.splitlines()[-1])


def surfaces() -> dict[str, Surface]:
    """By minor version, oldest first. They borrow Py4J, pandas and NumPy from a real Spark."""
    return {
        release.rpartition(".")[0]: probe("surface", REAL[-1], source(release))
        for release in RELEASES.split()
    }


def analyses() -> list[dict[str, Analysis]]:
    with ThreadPoolExecutor() as pool:
        return list(pool.map(lambda release: probe("analysis", release), REAL))

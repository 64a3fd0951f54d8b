"""Run two public packages' own tests on Spark 3.5, before and after `sparkfix --write`.

    third_party_suites.py [SPARKFIX_OPTION...]

Set SPARKFIX to use a binary other than a fresh release build.
"""

from __future__ import annotations

import os
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path
from xml.etree import ElementTree

from corpus import environment, release_binary

SUITES = {
    "cehrbert-data==0.2.3": "tests/unit_tests",
    "address-toolkit==1.2.1": "address_toolkit/tests",
}


def outcomes(python: Path, project: Path, tests: str) -> dict[str, str]:
    results = project.parent / "results.xml"
    variables = {
        "PYTHONPATH": "src:.",
        "PYSPARK_PYTHON": str(python),
        "SPARK_LOCAL_IP": "127.0.0.1",
    }
    pytest = [str(python), "-m", "pytest", "-o", "addopts=", f"--junitxml={results}", tests]
    subprocess.run(
        pytest, cwd=project, env=os.environ | variables, capture_output=True, check=False
    )
    cases = ElementTree.parse(results).iter("testcase")
    return {
        f"{case.get('classname')}.{case.get('name')}": next((it.tag for it in case), "passed")
        for case in cases
    }


def main(options: list[str]) -> int:
    binary = os.environ.get("SPARKFIX") or release_binary()
    python = environment("spark-3.5.10") / "python"
    pip = [str(python), "-m", "pip", "--quiet"]
    subprocess.run([*pip, "install", "pytest", "rapidfuzz"], check=True)
    differing = 0
    for pin, tests in SUITES.items():
        with tempfile.TemporaryDirectory() as folder:
            name = pin.split("==")[0]
            subprocess.run(
                [
                    *pip,
                    "download",
                    "--no-deps",
                    "--ignore-requires-python",
                    "--no-binary",
                    name,
                    "-d",
                    folder,
                    pin,
                ],
                check=True,
            )
            with tarfile.open(next(Path(folder).glob("*.tar.gz"))) as archive:
                archive.extractall(folder, filter="data")
            project = next(it for it in Path(folder).iterdir() if it.is_dir())
            before = outcomes(python, project, tests)
            subprocess.run([binary, "--write", *options], cwd=project, check=True)
            after = outcomes(python, project, tests)
        changed = sorted(it for it in before | after if before.get(it) != after.get(it))
        passed = sum(it == "passed" for it in after.values())
        print(f"{pin}: {passed} of {len(after)} pass; {len(changed)} changed", *changed, sep="\n")
        differing += len(changed) + (passed == 0)
    return 1 if differing else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

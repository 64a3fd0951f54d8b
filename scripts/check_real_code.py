"""Check sparkfix's guarantees on any folder, with CPython and git as the judges.

    check_real_code.py FOLDER [SPARKFIX_OPTION...]

It works on copies. With `--unsafe-fixes`, also pass `--ignore restating-comment`, whose purpose
is to delete comments. Set SPARKFIX to use a binary other than a fresh release build.
"""

from __future__ import annotations

import ast
import io
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import tokenize
import warnings
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from corpus import environment, release_binary

NAME_CODES = ("F821", "F405", "F401")


def units(path: Path) -> list[str]:
    """A script's text, or a JSON notebook's code cells."""
    text = path.read_text(encoding="utf-8-sig")
    if path.suffix == ".py":
        return [text]
    notebook = json.loads(text)
    cells = notebook.get("properties", notebook)["cells"]
    return ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]


def compiles(code: str) -> bool:
    lines = (it for it in code.splitlines() if not it.startswith(("%", "!")))
    try:
        compile("\n".join(lines), "", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
    except SyntaxError:
        return False
    return True


def comments(code: str) -> Counter[str]:
    found: Counter[str] = Counter()
    with suppress(tokenize.TokenError, SyntaxError):
        for token in tokenize.generate_tokens(io.StringIO(code).readline):
            # In a `%python` cell, these lines are code.
            is_comment = token.type == tokenize.COMMENT and not token.string.startswith("# MAGIC")
            # A waiver goes with the import that it was for.
            if is_comment and not ("noqa" in token.string and "import " in token.line):
                found[token.string.strip()] += 1
    return found


def name_errors(folder: Path) -> set[tuple[str, str, str]]:
    """Undefined names, names that only a star import could define, and unused imports, by file."""
    ruff = [str(environment("tools") / "ruff"), "check", "--isolated", "--no-cache", "--exit-zero"]
    options = ["--select", ",".join(NAME_CODES), "--output-format", "json", "--quiet"]
    found = json.loads(subprocess.check_output([*ruff, *options], cwd=folder))
    return {
        (os.path.relpath(it["filename"], folder), it["code"], it["message"].split("`")[1])
        for it in found
        if it["code"] in NAME_CODES
    }


@cache
def star_exports(module: str) -> set[str]:
    """What a star import of a module of pyspark defines, as pyspark itself says."""
    program = f"from {module} import *; print(*dir())"
    pythons = (environment(it) / "python" for it in ("spark-3.5.10", "spark-4.3.0"))
    outputs = (subprocess.check_output([it, "-c", program], text=True) for it in pythons)
    return {name for output in outputs for name in output.split()}


def starred(path: Path) -> set[str]:
    """The names that a file gets from star imports of pyspark."""
    modules = re.findall(r"from +(pyspark[\w.]*) +import +\*", "\n".join(units(path)))
    return {name for module in modules for name in star_exports(module)}


def faults(original: Path, work: Path, command: list[str]) -> Iterator[str]:
    written, patched = work / "written", work / "patched"
    for copy in (written, patched):
        shutil.copytree(original, copy, symlinks=True, ignore=shutil.ignore_patterns(".git"))
        subprocess.run(["git", "init", "--quiet"], cwd=copy, check=True)

    def sparkfix(folder: Path, *options: str) -> subprocess.CompletedProcess[bytes]:
        return subprocess.run([*command, *options], cwd=folder, capture_output=True, check=False)

    known = name_errors(written)
    patch = sparkfix(patched, "--diff").stdout
    if patch:
        subprocess.run(
            ["git", "apply", "--whitespace=nowarn"], input=patch, cwd=patched, check=True
        )
    run = sparkfix(written, "--write", "--report-file", str(work / "IMPROVEMENTS.md"))
    log = run.stderr.decode().splitlines()
    print(*(it for it in log if it.startswith("Applied")))
    if run.returncode not in (0, 2):
        yield f"exit {run.returncode}"
    yield from (it for it in log if it.startswith(("error", "thread")) and "syntax error" not in it)
    again = sparkfix(written, "--diff").stdout.decode().splitlines()
    yield from (f"a second run changes {it[6:]}" for it in again if it.startswith("+++ b/"))

    for path in sorted(it.relative_to(original) for it in original.rglob("*") if it.is_file()):
        if ".git" in path.parts:
            continue
        if (written / path).read_bytes() != (patched / path).read_bytes():
            yield f"{path}: --diff and --write differ"
        if (written / path).read_bytes() == (original / path).read_bytes():
            continue
        for old, new in zip(units(original / path), units(written / path), strict=True):
            if compiles(old) and not compiles(new):
                yield f"{path}: no longer compiles"
            yield from (f"{path}: lost the comment {it}" for it in comments(old) - comments(new))
    for file, code, name in sorted(name_errors(written) - known):
        # Removing a star import shows ruff the names that it never defined, such as `dbutils`.
        if code != "F405" and (
            (file, "F405", name) not in known or name in starred(original / file)
        ):
            yield f"{file}: {code} `{name}`"


def main(arguments: list[str]) -> int:
    if not arguments:
        sys.exit(__doc__)
    warnings.simplefilter("ignore")
    command = [os.environ.get("SPARKFIX") or release_binary(), *arguments[1:]]
    with tempfile.TemporaryDirectory() as work:
        found = list(faults(Path(arguments[0]), Path(work), command))
    print(*found, f"{len(found)} faults", sep="\n")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

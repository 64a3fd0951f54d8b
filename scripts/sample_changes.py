"""Draw the samples that docs/judging.md describes, and measure what needs no judge.

    sample_changes.py REPOSITORIES OUTPUT [SEED]

REPOSITORIES holds one repository in each folder, and is not changed.
"""

from __future__ import annotations

import difflib
import itertools
import json
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from corpus import release_binary

SAMPLE = 60
HEADLINE = ("long-chain", "magic-literal")
ASSIGNED = re.compile(r"^\s*(\w+) = ", re.MULTILINE)
BINARY = os.environ.get("SPARKFIX") or release_binary()


def output(folder: Path, *command: str) -> str:
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False).stdout


def findings(folder: Path) -> list[dict[str, Any]]:
    return list(json.loads(output(folder, BINARY, "--output-format", "json")))


def code(path: Path, cell: int | None = None) -> list[str]:
    text = path.read_text(errors="replace").removeprefix("\ufeff")
    if path.suffix not in (".ipynb", ".json"):
        return text.splitlines()
    notebook = json.loads(text)
    cells = ["".join(it["source"]) for it in notebook.get("properties", notebook)["cells"]]
    return (cells[cell - 1] if cell else "\n\n# %%\n".join(cells)).splitlines()


def hunks(old: Path, new: Path) -> Iterator[tuple[bool, str]]:
    """Each hunk, and whether it brings in a name or binds one anew."""
    before, after = code(old), code(new)
    fresh = set(ASSIGNED.findall("\n".join(after))) - set(ASSIGNED.findall("\n".join(before)))
    lines = difflib.unified_diff(before, after, n=4, lineterm="")
    for hunk in re.split(r"^@@.*\n", "\n".join(lines), flags=re.MULTILINE)[1:]:
        removed, added = (
            "\n".join(line[1:] for line in hunk.splitlines() if line.startswith(sign))
            for sign in "-+"
        )
        used = sorted(fresh & set(re.findall(r"\w+", added)))
        is_named = bool(used) or len(ASSIGNED.findall(added)) > len(ASSIGNED.findall(removed))
        # A constant is judged with its uses, which may be in other hunks.
        elsewhere = [
            line.strip()
            for line in after
            if any(name.isupper() and name in line for name in used) and line not in added
        ]
        yield is_named, "\n".join([hunk, *(f"(also in the file) {it}" for it in elsewhere[:6])])


def drawn(by_repository: list[list[str]]) -> str:
    """Repositories take turns, so that a large one does not fill the sample."""
    shuffled = [random.sample(items, len(items)) for items in by_repository]
    turns = (it for row in itertools.zip_longest(*shuffled) for it in row if it)
    chosen = itertools.islice(turns, SAMPLE)
    return "".join(f"\n## {number}. {item}\n" for number, item in enumerate(chosen, 1))


def refused(ruff: str, folder: Path, paths: list[str]) -> list[set[str]]:
    """The files that the formatter would change, and those that the import sorter would."""
    checks = (["format", "--check"], ["check", "--select", "I001"])
    options = ["--no-cache", "--output-format", "json"]
    reports = (output(folder, ruff, *check, *options, *paths) or "[]" for check in checks)
    return [{os.path.relpath(it["filename"], folder) for it in json.loads(r)} for r in reports]


def main() -> None:
    repositories, destination = map(Path, sys.argv[1:3])
    random.seed(sys.argv[3] if len(sys.argv) > 3 else "1")
    here = Path(__file__).parent
    ruff = output(here, str(here / "environment"), "tools").strip() + "/ruff"
    samples: dict[str, list[list[str]]] = {"named": [], "unnamed": [], "left": []}
    counts: Counter[tuple[str, str]] = Counter()
    for old in sorted(repositories.resolve().iterdir()):
        for found in findings(old):
            if found["rule"] in HEADLINE:
                counts[found["rule"], found["fix"]["safety"] if found["fix"] else "no fix"] += 1
        with tempfile.TemporaryDirectory() as scratch:
            new = Path(shutil.copytree(old, Path(scratch, old.name), symlinks=True))
            output(new, BINARY, "--write")
            files = [it for it in old.rglob("*") if it.suffix in (".py", ".ipynb") and it.is_file()]
            paths = [str(it.relative_to(old)) for it in sorted(files)]
            paths = [it for it in paths if (old / it).read_bytes() != (new / it).read_bytes()]
            for sample in samples.values():
                sample.append([])
            for path in paths:
                for is_named, hunk in hunks(old / path, new / path):
                    item = f"{old.name}/{path}\n\n```diff\n{hunk}\n```"
                    samples["named" if is_named else "unnamed"][-1].append(item)
            for found in findings(new):
                line, lines = found["line"], code(new / found["path"], found["cell"])
                shown = "\n".join(lines[max(0, line - 9) : line + 10])
                samples["left"][-1].append(
                    f"{old.name}/{found['path']}\n\n{found['rule']}: {found['message']}\n"
                    f"At: `{lines[line - 1].strip()[:160]}`\n\n```python\n{shown}\n```"
                )
            results = (refused(ruff, it, paths) if paths else [] for it in (old, new))
            for tool, before, after in zip(("formatter", "import sorter"), *results, strict=False):
                for path in set(paths) - before:
                    counts[tool, "fails now" if path in after else "still passes"] += 1
                    if path in after:
                        print(f"{tool}: {old.name}/{path}", file=sys.stderr)
    destination.mkdir(parents=True, exist_ok=True)
    for name, sample in samples.items():
        (destination / f"{name}.md").write_text(drawn(sample))
    for (subject, outcome), count in sorted(counts.items()):
        print(f"{subject}: {outcome}: {count}")


if __name__ == "__main__":
    main()

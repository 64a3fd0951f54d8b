"""Download the packages of corpus.txt under target/, and print the folder."""

from __future__ import annotations

import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def corpus() -> Path:
    folder = ROOT / "target/corpus"
    for pin in (ROOT / "scripts/corpus.txt").read_text().splitlines():
        target = folder / pin.split("==")[0]
        if not pin.startswith("#") and not target.exists():
            options = ["--quiet", "--no-deps", "--no-compile", "--ignore-requires-python"]
            pip = [sys.executable, "-m", "pip", "install", *options, "--target", str(target), pin]
            subprocess.run(pip, check=True)
    # Makes the folder a project of its own, out of reach of this one's settings and ignore file.
    subprocess.run(["git", "init", "--quiet", str(folder)], check=True)
    return folder


def release_binary() -> str:
    subprocess.run(["cargo", "build", "--quiet", "--release"], cwd=ROOT, check=True)
    return str(ROOT / "target/release/sparkfix")


def environment(name: str) -> Path:
    return Path(subprocess.check_output([ROOT / "scripts/environment", name], text=True).strip())


if __name__ == "__main__":
    print(corpus())

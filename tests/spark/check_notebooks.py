"""Have marimo, Jupytext and nbclient run the sample notebooks before and after `--write`.

    check_notebooks.py SPARKFIX

Each notebook must be changed, and must show the same outputs afterwards.
"""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import jupytext  # type: ignore[import-untyped]
from nbclient import NotebookClient

SAMPLES = Path(__file__).parent / "notebooks"


def python(folder: Path, *arguments: str) -> str:
    done = subprocess.run(
        [sys.executable, *arguments], cwd=folder, capture_output=True, text=True, check=False
    )
    if done.returncode != 0:
        raise RuntimeError(done.stdout + done.stderr)
    return done.stdout


def outputs(path: Path) -> list[str]:
    if path.name.endswith(".marimo.py"):
        python(path.parent, "-m", "marimo", "check", "--strict", path.name)
        return python(path.parent, path.name).splitlines()
    notebook = jupytext.read(path)
    resources = {"metadata": {"path": str(path.parent)}}
    NotebookClient(notebook, kernel_name="python3", resources=resources).execute()
    shown = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    texts = [it.get("text") or it.data["text/plain"] for it in shown if it.get("name") != "stderr"]
    prose = [cell.source for cell in notebook.cells if cell.cell_type == "markdown"]
    return "".join(texts).splitlines() + prose


def main() -> int:
    os.environ.setdefault("SPARK_LOCAL_IP", "127.0.0.1")
    os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    faults = 0
    with tempfile.TemporaryDirectory() as folder:
        old, new = (shutil.copytree(SAMPLES, Path(folder, name)) for name in ("old", "new"))
        subprocess.run([sys.argv[1], "--write"], cwd=new, capture_output=True, check=True)
        names = sorted(it.name for it in SAMPLES.glob("*.*") if it.name != "session.py")
        for name in names:
            before, after = outputs(old / name), outputs(new / name)
            if not before or before != after:
                print(f"{name}: showed {before}, and now {after}")
                faults += 1
            elif (old / name).read_bytes() == (new / name).read_bytes():
                print(f"{name}: no fix applied")
                faults += 1
    print(f"{len(names)} notebooks, {faults} faults")
    return int(faults > 0)


if __name__ == "__main__":
    sys.exit(main())

"""Generate pipelines, and hold the schema that sparkfix infers after each step against Spark's.

generated_schemas.py SCHEMAS [COUNT [SEED]]

SCHEMAS is `schemas.rs`, built. Unknown is allowed and wrong is not. A run also fails if too little
is known, so that inferring nothing cannot pass.
"""

from __future__ import annotations

import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from typing import Any

from outcome import start_session
from pyspark.sql import DataFrame, SparkSession
from schema_grammar import PRELUDE, SOURCES, STEPS, VALUES, WORDS

STEPS_PER_PIPELINE = 8
LEAST_KNOWN = {"names": 0.6, "types": 0.4}


def filled(rng: random.Random, template: str, columns: list[str]) -> str:
    """`$` is a column, in any case; `@` a name that may be new; a word in capitals one of WORDS."""
    template = re.sub("VALUE", lambda _: rng.choice(VALUES), template)
    template = re.sub("VALUE", "F.col('$')", template)
    template = re.sub("|".join(WORDS), lambda it: rng.choice(WORDS[it[0]]), template)
    template = re.sub("@", lambda _: rng.choice(["x", "y", "X", "total", "$"]), template)
    spellings: list[Callable[[str], str]] = [str, str, str, str.upper, str.lower]
    return re.sub(r"\$", lambda _: rng.choice(spellings)(rng.choice(columns)), template)


def pipeline(rng: random.Random, scope: dict[str, Any]) -> tuple[str, dict[str, DataFrame]]:
    """A program of the steps that Spark accepts, and the frame after each."""
    lines: list[str] = []
    frames: dict[str, DataFrame] = {}
    for _ in range(3 * STEPS_PER_PIPELINE):
        last = f"f{len(frames) - 1}"
        if frames:
            step = filled(rng, rng.choice(STEPS), frames[last].columns or ["id"])
            step = re.sub("EARLIER", lambda _: rng.choice(list(frames)), step).replace("DF", last)
        else:
            step = filled(rng, rng.choice(SOURCES), ["id"])
        try:
            frame = eval(step, scope)
            frame.schema  # noqa: B018
        except Exception:
            continue
        name = f"f{len(frames)}"
        scope[name] = frames[name] = frame
        lines.append(f"{name} = {step}")
        if len(frames) == STEPS_PER_PIPELINE:
            break
    return "\n".join(lines), frames


def fits(inferred: str, actual: str) -> bool:
    return re.fullmatch(re.escape(inferred).replace(r"\?", ".+"), actual, re.I) is not None


def is_wrong(inferred: str, frame: DataFrame, tally: Counter[str]) -> bool:
    actual = [(field.name, field.dataType.simpleString()) for field in frame.schema]
    items = [it for it in inferred.split("; ") if it]
    known = [it.rpartition(": ")[::2] for it in items if ": " in it]
    gone = {it.removeprefix("no ").lower() for it in items if it.startswith("no ")}
    tally.update(columns=len(actual), names=len(known), types=sum("?" not in t for _, t in known))
    if any(name.lower() in gone for name, _ in actual):
        return True
    if "..." not in items and len(known) != len(actual):
        return True
    # Fixes write the names of an exact schema, so there the order and the case count.
    if not any(it.startswith("...") for it in items):
        pairs = zip(known, actual, strict=True)
        return not all(a == b and fits(own, real) for (a, own), (b, real) in pairs)
    for name, own in sorted(known, key=lambda it: "?" in it[1]):
        match = [it for it in actual if it[0].lower() == name.lower() and fits(own, it[1])]
        if not match:
            return True
        actual.remove(match[0])
    return False


def prepared(spark: SparkSession, folder: str) -> dict[str, Any]:
    scope: dict[str, Any] = {"spark": spark, "folder": folder}
    exec(PRELUDE, scope)
    scope["wide"].createOrReplaceTempView("sales")
    scope["shops"].createOrReplaceTempView("stores")
    return scope


def main(binary: str, count: str = "150", seed: str = "1") -> int:
    rng, spark = random.Random(int(seed)), start_session()
    tally: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        scope = prepared(spark, folder)
        for _ in range(int(count)):
            program, frames = pipeline(rng, scope)
            printed = subprocess.check_output([binary], input=PRELUDE + program, text=True)
            inferred = dict(line.split(" = ", 1) for line in printed.splitlines())
            for at, (name, frame) in enumerate(frames.items()):
                tally.update(["frames"])
                if is_wrong(inferred[name], frame, tally):
                    tally.update(["wrong"])
                    steps = program.splitlines()[: at + 1]
                    print(*steps, f"inferred: {inferred[name]}", f"is: {frame.dtypes}\n", sep="\n")
                    break
    shares = {what: tally[what] / tally["columns"] for what in LEAST_KNOWN}
    print(
        f"Schemas-{spark.version}: {tally['frames']} frames, {tally['wrong']} wrong;",
        f"{shares['names']:.0%} of names and {shares['types']:.0%} of types known",
    )
    knows_enough = all(shares[what] >= least for what, least in LEAST_KNOWN.items())
    return 0 if knows_enough and not tally["wrong"] else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))

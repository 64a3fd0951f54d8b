"""Generate small pipelines that mix many rules' faults, and run each before and after fixing.

generated_pipelines.py SPARKFIX [COUNT [SEED]]
"""

from __future__ import annotations

import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import pipeline_grammar as grammar
from check_cases import EAGER
from outcome import engine, run, start_session


def statement(rng: random.Random) -> str:
    if rng.random() < 0.4:
        return rng.choice(grammar.BLOCKS)
    steps = rng.choices(grammar.STEPS, k=rng.randint(2, 8))
    # A bound column must still be one of the frame that it is used on.
    steps[1:] = [re.sub(r"df\.(\$|id)|df\['\$'\]", "F.col('$')", it) for it in steps[1:]]
    joint = rng.choice([".", " \\\n    .", "\n    .", "  # why\n    ."])
    chain = joint.join(["df", *steps])
    return f"df = ({chain})" if "\n" in joint and "\\" not in joint else f"df = {chain}"


def program(rng: random.Random) -> str:
    """A helper and its caller. A filter stands in either, since Spark sees no difference."""
    body, caller, ending = [], ["df = build(orders, shops)"], "df"
    if rng.random() < 0.3:
        body.append(rng.choice(grammar.LATEST))
        rng.choice([body, caller]).append(rng.choice(grammar.KEEP_LATEST))
    if len(caller) == 1:
        body += [statement(rng) for _ in range(rng.randint(0, 3))]
    if len(caller) == 1 and rng.random() < 0.5:
        ending, reaches = rng.choice(list(grammar.ENDINGS.items()))
        body += [grammar.ONE_ORIGIN] if "big" in ending else []
        reach, place = rng.choice(reaches), rng.choice(["chain", "statement", "caller", "nowhere"])
        if place == "chain":
            ending += f".{reach}"
        elif place == "statement":
            body, ending = [*body, f"out = {ending}"], f"out.{reach}"
        elif place == "caller":
            caller.append(f"df = df.{reach}")
    lines = "\n".join([*grammar.WINDOWS, *body, f"return {ending}"]).split("\n")
    text = "def build(df, shops):\n" + "".join(f"    {it}\n" for it in lines)
    text += "\n".join([f"\n{grammar.DATA}", *caller, "result = df\n"])
    text = re.sub("VALUE", lambda _: f"({rng.choice(grammar.VALUES)})", text)
    text = re.sub("RISKY", lambda _: rng.choice(grammar.RISKY), text)
    text = re.sub(r"\$", lambda _: rng.choice(["net", "qty"]), text)
    text = re.sub("@", lambda _: rng.choice(["extra", "bonus", "score", "rate"]), text)
    alias, statement_of_import = rng.choice(list(grammar.IMPORTS.items()))
    return f"from pyspark.sql import Window\n{statement_of_import}\n\n\n{text.replace('F.', alias)}"


def main(binary: str, count: str = "60", seed: str = "1") -> int:
    rng, spark = random.Random(int(seed)), start_session()
    passed = failed = 0
    with tempfile.TemporaryDirectory() as folder:
        job = Path(folder, "job.py")
        # Only programs that work and that get fixed count, so a fixer that does nothing runs out.
        for _ in range(3 * int(count)):
            job.write_text(source := program(rng))
            before = run(spark, job)
            command = [binary, *EAGER, "--select", "all", "--write", str(job)]
            subprocess.run(command, check=True, capture_output=True)
            if before.failed or job.read_text() == source:
                continue
            if run(spark, job) == before:
                passed += 1
            else:
                failed += 1
                print("differs:", source, job.read_text(), sep="\n", flush=True)
            if passed + failed == int(count):
                break
    print(f"Pipelines-{engine(spark)}: {passed} passed, {int(count) - passed} failed")
    return 0 if passed == int(count) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))

"""Races `piton.nd` against TensorFlow on the same training steps, and prints Markdown tables."""

import argparse
import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ..page import Figures, Rows, describe_cores, table
from .models import MODELS

# What one process of process.py reports, for each turn.
Turns = Sequence[dict[str, Any]]
# No start-up time may come from the cache of compiled code.
ENVIRONMENT = os.environ | {"PITON_CACHE_MB": "0", "TF_CPP_MIN_LOG_LEVEL": "2"}


def take_turn(python: str, module: str, seconds: float) -> dict[str, Any]:
    command = [python, "-m", "bench.training.process", module, str(seconds)]
    environment = dict(ENVIRONMENT)
    if module == "tensorflow":
        environment.pop("PYTHONPATH", None)
    done = subprocess.run(command, env=environment, stdout=subprocess.PIPE, text=True, check=True)
    report: dict[str, Any] = json.loads(done.stdout.splitlines()[-1])
    return report


def import_seconds(python: str, module: str) -> float:
    """The whole process, so NumPy's import and Python's own start count too."""
    durations = []
    for _ in range(3):
        start = time.perf_counter()
        subprocess.run(
            [python, "-c", f"import {module}"], env=ENVIRONMENT, capture_output=True, check=True
        )
        durations.append(time.perf_counter() - start)
    return min(durations)


def check_losses(turns: Turns) -> None:
    for name in MODELS:
        first, *others = [run["losses"] for turn in turns for run in turn["runs"][name].values()]
        if not all(np.allclose(losses, first, rtol=1e-4) for losses in others):
            sys.exit(f"error: the losses of {name} differ: {[first, *others]}")


def best(turns: Turns, model: str, way: str, figure: str = "step") -> float:
    return float(min(turn["runs"][model][way][figure] for turn in turns))


def eager_rows(ours: Turns, theirs: Turns) -> Rows:
    yield ["eager steps a second", "TensorFlow", "Piton", "speed"]
    for name in MODELS:
        peer, own = best(theirs, name, "eager"), best(ours, name, "eager")
        yield [name, f"{1 / peer:,.0f}", f"{1 / own:,.0f}", f"{peer / own:.2f}"]


def function_rows(ours: Turns, theirs: Turns) -> Rows:
    yield ["steps a second under `function`", "TensorFlow", "with `jit_compile`", "Piton", "speed"]
    for name in MODELS:
        peers = [best(theirs, name, way) for way in ("function", "jit_compile")]
        own = best(ours, name, "function")
        yield [name, *(f"{1 / one:,.0f}" for one in [*peers, own]), f"{min(peers) / own:.2f}"]


def start_rows(ours: Turns, theirs: Turns) -> Rows:
    yield [
        "first 12 steps (ms)",
        "TensorFlow, eager",
        "Piton, eager",
        "`jit_compile`",
        "Piton, `function`",
    ]
    columns = [(theirs, "eager"), (ours, "eager"), (theirs, "jit_compile"), (ours, "function")]
    for name in MODELS:
        yield [name, *(f"{best(turns, name, way, 'start') * 1e3:,.0f}" for turns, way in columns)]


def overhead_rows(ours: Turns, theirs: Turns, python: str) -> Rows:
    yield ["overheads", "TensorFlow", "Piton"]
    calls = (min(turn["call"] for turn in turns) for turns in (theirs, ours))
    yield ["a call of a small `function`", *(f"{one * 1e6:.1f} µs" for one in calls)]
    imports = [import_seconds(python, "tensorflow"), import_seconds(sys.executable, "piton.nd")]
    yield [
        "Python's start and `import tensorflow` or `piton.nd`",
        *(f"{one:.2f} s" for one in imports),
    ]
    yield [
        "the same for `import piton` alone",
        "–",
        f"{import_seconds(sys.executable, 'piton'):.2f} s",
    ]


def report(ours: Turns, theirs: Turns, python: str) -> Iterator[str]:
    yield f"Measured on {describe_cores()}; TensorFlow {theirs[0]['version']}."
    for rows in eager_rows, function_rows, start_rows:
        yield from table(rows(ours, theirs))
    yield from table(overhead_rows(ours, theirs, python))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--python", default="build/tensorflow/bin/python", help="one that has TensorFlow"
    )
    parser.add_argument("--rounds", type=int, default=3, help="the turns that each side takes")
    parser.add_argument(
        "--update", type=Path, metavar="PAGE", help="rewrite the tables of this page"
    )
    parser.add_argument(
        "--answers-only", action="store_true", help="run only Piton, and time nothing"
    )
    arguments = parser.parse_args()
    if arguments.answers_only:
        return check_losses([take_turn(sys.executable, "piton.nd", 0)])
    figures = arguments.update and Figures(arguments.update, "training")
    if figures and (problem := figures.problem()):
        parser.error(problem)
    ours, theirs = [], []
    for _ in range(arguments.rounds):
        theirs.append(take_turn(arguments.python, "tensorflow", 1))
        ours.append(take_turn(sys.executable, "piton.nd", 1))
    check_losses([*theirs, *ours])
    lines = list(report(ours, theirs, arguments.python))
    print(*lines, sep="\n")
    if figures:
        figures.rewrite(lines)


if __name__ == "__main__":
    main()

"""Times one library, in a Python that has it: `-m bench.training.process MODULE SECONDS`.

The last line printed is JSON.
"""

import itertools
import json
import statistics
import sys
import time
import timeit
from importlib import import_module
from typing import Any

from .models import MODELS, Model

CHECKED_STEPS = 12


def train(model: Model, seconds: float) -> dict[str, Any]:
    """Each step's loss is looked at, so nothing is left to run after the clock has stopped."""
    step, batches = model
    stream = itertools.cycle(batches)
    start = time.perf_counter()
    losses = [float(step(*next(stream))) for _ in range(CHECKED_STEPS)]
    first_steps = time.perf_counter() - start
    durations: list[float] = []
    end = time.perf_counter() + seconds
    while (start := time.perf_counter()) < end or not durations:
        for _ in range(10):
            float(step(*next(stream)))
        durations.append((time.perf_counter() - start) / 10)
    return {"losses": losses, "start": first_steps, "step": statistics.median(durations)}


def small_call(tf: Any, seconds: float) -> float:
    function, x = tf.function(lambda x: x * 2.0 + 1.0), tf.ones([8])
    function(x)
    rounds = 1 + int(20 * seconds)
    return min(timeit.repeat(lambda: function(x), number=500, repeat=rounds)) / 500


def main(module: str, seconds: float) -> None:
    tf = import_module(module)
    ways: dict[str, dict[str, Any] | None] = {"eager": None, "function": {}}
    if module == "tensorflow":
        ways["jit_compile"] = {"jit_compile": True}
    runs: dict[str, dict[str, Any]] = {name: {} for name in MODELS}
    for (name, make), (way, options) in itertools.product(MODELS.items(), ways.items()):
        step, batches = make(tf)
        staged = step if options is None else tf.function(step, **options)
        runs[name][way] = train((staged, batches), seconds)
    version = sys.modules[module.partition(".")[0]].__version__
    print(json.dumps({"version": version, "call": small_call(tf, seconds), "runs": runs}))


if __name__ == "__main__":
    main(sys.argv[1], float(sys.argv[2]))

# ruff: noqa: E402 (lit sets the path for the imports, but a shell does not)
"""Compares the gradients of the `nd` ops with central differences, in f64.

A program evaluates each function and its gradient at a point, and a step to either side of it in
each input element. The second order is the same check, on a function that takes a gradient.
"""

import argparse
import re
import sys
import zlib
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
sys.dont_write_bytecode = True
sys.path.insert(0, str(ROOT / "test" / "Inputs"))
from gradients_builder import Builder, shape_of
from gradients_checks import CHECKS, WITHOUT_GRADIENT
from piton_test import RunError, run

# The share of the sizes and constants that the compiler is not told.
HIDDEN = {"static": 0, "mixed": 0.5, "dynamic": 1}
BATCH = 16
TOLERANCE = 1e-6


def coverage_failures(checks):
    page = (ROOT / "docs" / "reference" / "nd.md").read_text()
    ops = set(re.findall(r"^### `nd\.(\w+)`", page, re.MULTILINE))
    covered = {check.op for check in checks}
    for op in sorted(ops - covered - WITHOUT_GRADIENT):
        yield f"nd.{op} needs a check in gradients_checks.py, or a place in WITHOUT_GRADIENT"
    for op in sorted(covered & WITHOUT_GRADIENT):
        yield f"nd.{op} has a check, but stands in WITHOUT_GRADIENT"
    for op in sorted((covered | WITHOUT_GRADIENT) - ops):
        yield f"nd.{op} is not in docs/reference/nd.md"


class Trial:
    """One check, at one point."""

    def __init__(self, check, order, seed):
        self.check, self.order = check, order
        # Its own stream, so that a check meets the same numbers when it runs alone.
        self.entropy = [seed, zlib.crc32(check.name.encode())]

    def function(self, nd, order):
        if order == 1:
            return lambda *xs: nd.joined(self.check.function(nd, *xs))
        lower = self.function(nd, order - 1)

        def bent(*xs):
            # Without this, a linear op's gradient would be constant. The shift bends it at 0 too.
            return nd.sin(nd.add(lower(*xs), 0.5))

        return lambda *xs: nd.joined(nd.differentiate(bent, xs)[1])

    def build(self, nd):
        """Gives the function's values, then each gradient, with a row for each probe."""
        nd.rng, nd.used = np.random.default_rng(self.entropy), set()
        inputs = self.check.inputs
        if isinstance(inputs, str):
            is_variable = [text.startswith("@") for text in inputs.split()]
            shapes = map(shape_of, inputs.replace("@", "").split())
            point = [nd.rng.uniform(*self.check.span, shape) for shape in shapes]
        else:
            is_variable, point = [False] * len(inputs), [np.array(x) for x in inputs]

        def make_seed(shape):
            self.weights = nd.rng.uniform(0.5, 1.5, shape) * nd.rng.choice([-1, 1], shape)
            return nd.argument(np.asarray(self.weights))

        def evaluate(*xs):
            sources = [
                stored(nd, x) if flag else x for x, flag in zip(xs, is_variable, strict=True)
            ]
            y, gradients = nd.differentiate(self.function(nd, self.order), sources, make_seed)
            return [y, *gradients]

        results = nd.map_fn([nd.argument(x) for x in probes(point, self.check.step)], evaluate)
        assert self.check.op in nd.used, f"'{self.check.name}' does not use its op"
        return results

    def failure(self, values, *gradients):
        weighted = (values * self.weights).reshape(len(values), -1).sum(axis=1)
        above, below = np.split(weighted[1:], 2)
        expected = (above - below) / (2 * self.check.step)
        actual = np.concatenate([np.ravel(gradient[0]) for gradient in gradients])
        if not expected.any() and not self.check.is_flat:
            return "the function is flat, so this checks nothing"
        if not np.abs(actual - expected).max() <= TOLERANCE * max(1, np.abs(expected).max()):
            return f"the gradient is\n{actual}\nbut the differences give\n{expected}"
        return None


def stored(nd, x):
    variable = nd.variable(x.shape)
    nd.emit("assign", [x], [], variable=variable)
    return variable


def probes(point, step):
    """For each input, a stack: the point, each element stepped up, and each stepped down."""
    sizes = [x.size for x in point]
    steps = step * np.eye(sum(sizes))
    offsets = np.vstack([np.zeros(sum(sizes)), steps, -steps])
    parts = np.split(offsets, np.cumsum(sizes)[:-1], axis=1)
    return [x + part.reshape(-1, *x.shape) for x, part in zip(point, parts, strict=True)]


def failures_of(trials, options, flags):
    nd = Builder(None, HIDDEN[options.shapes])
    groups = [trial.build(nd) for trial in trials]
    results = [result for group in groups for result in group]
    if options.show:
        print(nd.module(results))
    try:
        outputs = iter(run(nd.module(results), nd.inputs, len(results), flags, options.tool))
    except RunError as error:
        if len(trials) == 1:
            return [f"{trials[0].check.name}: {error}"]
        alone = [failure for trial in trials for failure in failures_of([trial], options, flags)]
        return alone or [f"the batch from '{trials[0].check.name}' fails only as a whole: {error}"]
    found = [
        (trial.check.name, trial.failure(*(next(outputs) for _ in group)))
        for trial, group in zip(trials, groups, strict=True)
    ]
    return [f"{name}: {failure}" for name, failure in found if failure]


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, epilog="Other flags, such as --cpu=NAME and -O0, go to piton-run."
    )
    parser.add_argument("--tool", default="piton-run", help="the path of piton-run")
    parser.add_argument("--shapes", choices=HIDDEN, default="static")
    parser.add_argument("--order", type=int, default=1, help="above 1, a selection of the checks")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", default="", help="a pattern for the names of the checks")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="run one check in N")
    parser.add_argument("--show", action="store_true", help="print the programs")
    options, flags = parser.parse_known_args()

    trials = [
        Trial(check, options.order, options.seed)
        for check in CHECKS
        if re.search(options.only, check.name) and (options.order == 1 or check.twice)
    ][options.seed % options.every :: options.every]
    failures = list(coverage_failures(CHECKS)) if trials else ["no check is chosen"]
    for start in range(0, len(trials), BATCH):
        failures += failures_of(trials[start : start + BATCH], options, flags)
    print(f"{len(trials)} checks, {len(failures)} failures", file=sys.stderr)
    sys.exit("\n".join(f"error: {failure}" for failure in failures) or 0)


if __name__ == "__main__":
    main()

"""Runs generated programs of `linalg` and `tensor` at -O0 and -O2, against upstream's own loops.

`mlir-opt` and `mlir-runner` must be on the PATH. Floats are small whole numbers, so every result
must be exact. Program number N depends on N alone, so `--seed N --programs 1 --save DIR` writes a
failing one out. It is not shrunk.
"""

import functools
import multiprocessing
import sys

import linalg_generics
import linalg_named
import linalg_shapes
import numpy as np
from comparison import option_parser
from linalg_builder import Builder
from linalg_reference import UpstreamError, reference
from piton_test import RunError

MOVES = [*linalg_shapes.STEPS, *linalg_generics.MOVES]
SUMS = [*linalg_generics.SUMS, *linalg_named.STEPS]


def generate(seed):
    """Gives a program and its results. Most steps go on from the last, so that chains fuse."""
    b = Builder(seed)
    first = b.argument(b.shape(b.choice([0, 1, 1, 2, 2, 2, 3, 3, 4])), b.dtype())
    b.values.append(first)
    length = b.random.randint(2, 7)
    while len(b.values) <= length:
        x = b.choice([*b.values, *[b.values[-1]] * 8])
        steps = SUMS if b.sums_exactly(x.array.dtype) and b.chance(0.65) else MOVES
        # A step gives nothing if it does not suit the tensor.
        b.values += [b.bounded(y) for y in b.choice(steps)(b, x)]
    return b, [y for y in b.values[1:] if y is b.values[-1] or b.chance(0.3)]


def report(seed, options):
    program, results = generate(seed)
    source = program.text(results)
    if options.print:
        print(source, flush=True)
        return None
    try:
        for value, array in zip(results, reference(program, results), strict=True):
            value.array = array
        program.check(results, flags=options.flag, tool=options.tool)
    except (AssertionError, RunError, UpstreamError) as error:
        if not options.save:
            return f"seed {seed}: {error}\n{source}"
        folder = options.save / f"seed-{seed}"
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "program.mlir").write_text(source)
        for value in [*program.arguments, *results]:
            np.save(folder / f"{value.name[1:]}.npy", value.array)
        return f"seed {seed}: {error}\nsaved in {folder}"
    return None


def main():
    options = option_parser(__doc__).parse_args()
    seeds = range(options.seed, options.seed + options.programs)
    failures = 0
    with multiprocessing.Pool(options.jobs) as pool:
        for message in filter(None, pool.imap(functools.partial(report, options=options), seeds)):
            failures += 1
            print(message, flush=True)
    print(f"{len(seeds)} programs: {failures} failed", file=sys.stderr)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())

"""Each combiner reduces rows, columns and everything, from outs that are not its identity."""

import numpy as np
from linalg_test import Program

FLOAT = ["addf", "mulf", "maximumf", "minimumf"]
INTEGER = ["addi", "muli", "maxsi", "minsi", "maxui", "minui", "andi", "ori", "xori"]
random = np.random.default_rng(0)


def sample(combiner, dtype, shape):
    """Values whose reduction is neither always the same nor, for floats, rounded."""
    is_rare = random.random(shape) < 0.02
    if dtype == "?":
        return is_rare ^ (combiner in ("muli", "maxsi", "minui", "andi"))
    if combiner == "mulf":
        return np.where(is_rare, random.choice([-2, 0.5], shape), 1).astype(dtype)
    if combiner in ("andi", "ori"):
        bits = is_rare << random.integers(0, 8 * np.dtype(dtype).itemsize, shape)
        return (bits if combiner == "ori" else ~bits).astype(dtype)
    most = 9 if dtype == "f2" else 120
    numbers = random.integers(-most, most, shape)
    return (numbers | 1 if combiner == "muli" else numbers).astype(dtype)


def reductions(program, combiner, array):
    x = program.argument(array)
    for shape, kept in ([array.shape[0]], "d0"), ([array.shape[1]], "d1"), ([], ""):
        start = program.argument(sample(combiner, array.dtype, shape))
        yield program.generic(array.shape, [(x, "d0, d1")], (start, kept), combiner=combiner)


LOGICAL = ["muli", "maxui", "minui", "andi", "ori", "xori"]
for dtype, combiners in (
    ("f4", FLOAT),
    ("f2", FLOAT),
    ("i4", INTEGER),
    ("i1", INTEGER),
    ("?", LOGICAL),
):
    program = Program()
    results = []
    for combiner in combiners:
        results += reductions(program, combiner, sample(combiner, dtype, (19, 37)))
    program.check(results)

# A NaN wins, and a row of infinities keeps its value.
program, array = Program(), sample("addf", "f4", (19, 37))
array[3, 20], array[5], array[6] = np.nan, -np.inf, np.inf
program.check([*reductions(program, "maximumf", array), *reductions(program, "minimumf", array)])

# With nothing to reduce, the result is the outs.
for is_dynamic in False, True:
    program = Program(is_dynamic)
    program.check([y for one in FLOAT for y in reductions(program, one, np.zeros((19, 0), "f4"))])

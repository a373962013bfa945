"""Gives kernels other schedules than those that were chosen, as a user who edits the IR would."""

import re

import numpy as np
from linalg_test import Program

random = np.random.default_rng(0)


def sample(program, *shape):
    return program.argument(random.integers(-9, 10, shape).astype("f4"))


def subtract(body, x, y, _):
    return body.binary("subf", x, y)


def transposed_difference(program, rows, columns):
    x, y = sample(program, columns, rows), sample(program, columns)
    outs = program.empty([rows, columns], "f4"), "d0, d1"
    return program.generic([rows, columns], [(x, "d1, d0"), (y, "d1")], outs, subtract)


def sums(program, axis):
    x = sample(program, 37, 53)
    outs = program.fill([x.array.shape[1 - axis]], "f4", 0), f"d{1 - axis}"
    return program.generic([37, 53], [(x, "d0, d1")], outs, combiner="addf")


def centred_rows(program):
    total = sums(program, 1)
    inputs = [(program.arguments[-1], "d0, d1"), (total, "d0")]
    return program.generic([37, 53], inputs, (program.empty([37, 53], "f4"), "d0, d1"), subtract)


def product(program):
    x, y = sample(program, 37, 29), sample(program, 29, 53)
    return program.named("matmul", [x, y], program.fill([37, 53], "f4", 0), x.array @ y.array)


def check(build, *schedules, forms=(False, True)):
    for is_dynamic in forms:
        program = Program(is_dynamic)
        results = [build(program)]
        passes = ["--piton-prepare-linalg", "--piton-form-kernels", "--piton-choose-tiles"]
        source = program.after(results, *passes)
        for schedule in schedules:
            print(f"{schedule}, dynamic: {is_dynamic}")
            edited, count = re.subn("(?<=#piton.schedule<)[^>]*", schedule, source)
            assert count == 1, source
            program.check(results, ["-O2"], source=edited)


check(
    lambda program: transposed_difference(program, 37, 53),
    "plain",
    "elementwise, tile = [3, 7]",
    "elementwise, tile = [1000, 1000]",
    "transpose, tile = [5, 19], registers = [4]",
    "transpose, tile = [64, 64], registers = [16]",
)
check(
    lambda program: transposed_difference(program, 37, 3),
    "interleave, tile = [2, 11]",
    "elementwise, tile = [1, 2]",
    forms=[False],
)
for axis in 0, 1:
    check(
        lambda program, axis=axis: sums(program, axis),
        "rows, tile = [3, 7]",
        "columns, tile = [5, 11], registers = [3]",
        "columns, tile = [1, 100], registers = [4]",
    )
    check(
        lambda program, axis=axis: sums(program, axis), "split_rows, tile = [9, 4]", forms=[False]
    )
check(centred_rows, "plain", "rows, tile = [5, 1]", forms=[False])
check(
    product,
    "plain",
    "matmul, tile = [7, 24, 5], registers = [3, 12]",
    "matmul, tile = [1, 3, 100], registers = [5, 1]",
)

"""Named ops, whose outs are never zeros."""

import numpy as np
from linalg_test import Program, listed
from numpy.lib.stride_tricks import sliding_window_view

random = np.random.default_rng(0)


def sample(program, *shape, dtype="f4"):
    return program.argument(random.integers(-9, 10, shape).astype(dtype))


def adds(program, name, inputs, sums, attributes=""):
    start = sample(program, *sums.shape, dtype=sums.dtype)
    return program.named(name, inputs, start, start.array + sums, attributes)


def products(program):
    for name, formula, left, right in [
        ("dot", "k,k", [37], [37]),
        ("matvec", "mk,k", [19, 37], [37]),
        ("vecmat", "k,kn", [37], [37, 21]),
        ("matmul", "mk,kn", [19, 37], [37, 21]),
        ("batch_matmul", "bmk,bkn->bmn", [3, 7, 11], [3, 11, 18]),
        ("batch_reduce_matmul", "bmk,bkn", [3, 7, 11], [3, 11, 18]),
        ("mmt4d", "mkac,nkbc->mnab", [2, 3, 4, 2], [5, 3, 8, 2]),
    ]:
        x, y = sample(program, *left), sample(program, *right)
        yield adds(program, name, [x, y], np.einsum(formula, x.array, y.array))

    # The factors are widened first.
    x, y = sample(program, 9, 40, dtype="i1"), sample(program, 40, 17, dtype="i1")
    yield adds(program, "matmul", [x, y], x.array.astype("i4") @ y.array)


def windows(program):
    image, weights = sample(program, 2, 9, 11, 3), sample(program, 3, 2, 3, 5)
    steps = "{strides = dense<2> : tensor<2xi64>, dilations = dense<[1, 2]> : tensor<2xi64>}"
    seen = sliding_window_view(image.array, (3, 3), (1, 2))[:, ::2, ::2, :, :, ::2]
    sums = np.einsum("nhwcyx,yxcf->nhwf", seen, weights.array)
    yield adds(program, "conv_2d_nhwc_hwcf", [image, weights], sums, steps)

    window, start = program.empty([3, 2], "f4"), sample(program, *seen.shape[:4])
    peaks = np.maximum(start.array, seen.max((4, 5)))
    yield program.named("pooling_nhwc_max", [image, window], start, peaks, steps)


def elementwise(program):
    x, y = sample(program, 7, 19), sample(program, 7, 19)
    yield program.named("sub", [x, y], y, x.array - y.array)
    yield program.named("max", [x, y], y, np.maximum(x.array, y.array))
    yield program.named("abs", [x], y, abs(x.array))
    yield program.named("copy", [x], program.empty([7, 19], "i2"), x.array.astype("i2"))

    for name, attribute, gives in [
        ("transpose", "permutation = [1, 0]", x.array.T),
        ("broadcast", "dimensions = [1]", np.stack([x.array] * 3, 1)),
    ]:
        outs = program.empty(gives.shape, "f4")
        text = f"linalg.{name} ins({listed([x])}) outs({listed([outs])}) {attribute}"
        yield program.value(program.define(text), gives)


for is_dynamic in False, True:
    program = Program(is_dynamic)
    program.check([*products(program), *windows(program), *elementwise(program)])

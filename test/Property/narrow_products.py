"""Runs generated products and convolutions of bytes, shorts and bf16 against NumPy, exactly.

piton-opt forms half of them for a CPU with dot products of bytes and of bf16, which any CPU can
then emulate. Program number N depends on N alone, so `--seed N --programs 1 --save DIR` writes a
failing one out. It is not shrunk.
"""

import sys

import numpy as np
from linalg_builder import whole
from linalg_named import WINDOWS
from linalg_test import Value, listed
from model_builder import ModelBuilder, slide, sliding, widened
from model_runs import main

CPUS = [None, "znver5"]
SIZES = [1, 2, 4, 5, 8, 13, 16, 33, 70]
DEPTHS = [1, 3, 4, 6, 8, 12, 16, 18, 20, 32, 64, 67, 260]
CONVOLUTIONS = [
    name for name, axes in WINDOWS.items() if "conv" in name and "2" not in axes.split(" ")[0]
]
# Powers of two that scale the two factors. Below 2^-126 a number is subnormal, and below 2^-56 it
# is too small for the dot products.
EXPONENTS = [(0, 0), (0, 0), (-56, -56), (-57, 3), (9, -70), (-70, -75), (-133, 100), (20, -130)]


def integers(b, shape):
    """A factor of any bits, and what they are read as."""
    dtype = np.dtype(b.choice(["i1"] * 4 + ["u1"] * 3 + ["i2", "u2"]))
    limits = np.iinfo(dtype)
    array = b.data.integers(limits.min, limits.max, shape, dtype, endpoint=True)
    if b.chance(0.2):
        array = b.data.choice(np.array([limits.min, limits.max], dtype), shape)
    return b.choice([b.given, b.fixed])(array.view(f"i{dtype.itemsize}")), array


def as_i32(b, x, meant):
    zero_point = b.choice([0, 0, 0, 3, -7, 128, -128, 255])
    largest = b.choice([None] * 5 + [100])

    def widen(body, element, _):
        name = "extui" if meant.dtype.kind == "u" else "extsi"
        wide = body.define(f"arith.{name} {listed([element])} to", meant.astype("i4"))
        wide = body.binary("subi", wide, body.constant(zero_point, "i4")) if zero_point else wide
        return body.binary("minsi", wide, body.constant(largest, "i4")) if largest else wide

    return b.map(x, widen, dtype="i4")


def bf16s(b, shape, exponent):
    """Small whole numbers times a power of two, whose sums of products are exact in f32."""
    array = np.ldexp(b.data.integers(-15, 16, shape), exponent).astype("f4")
    if b.chance(0.5):
        return b.fixed(array, "bf16", (array.view("u4") >> 16).astype("u2"))
    x = b.given(array)
    x.type = x.type.replace("f32", "bf16")
    return x


def as_f32(b, x):
    def widen(body, element, _):
        element.type = "bf16"
        return body.define(f"arith.extf {listed([element])} to", element.array)

    return b.generic(x.array.shape, [whole(x)], whole(b.empty(x.array.shape, "f4")), widen)


def factors(b, shapes, is_quantized):
    """Gives the operands, and the type of the sums.

    A named op widens its factors itself, unless they were widened ahead of it.
    """
    if not is_quantized and b.chance(0.35):
        pair = [bf16s(b, *one) for one in zip(shapes, b.choice(EXPONENTS), strict=True)]
        return [as_f32(b, x) for x in pair] if b.chance(0.5) else pair, "f4"
    pair = [integers(b, shape) for shape in shapes]
    return [as_i32(b, *one) if b.chance(0.5) else one[0] for one in pair], "i4"


def with_zero_points(b, pair, is_quantized):
    """Gives the operands of a named op, and the numbers that it multiplies."""
    points = [b.choice([0, 0, 1, -5, 127, -128]) * is_quantized for _ in pair]
    scalars = [Value(b.constant(point, "i4"), "i32", None) for point in points if is_quantized]
    arrays = [widened(x.array) - point for x, point in zip(pair, points, strict=True)]
    return [*pair, *scalars], arrays


def product(b):
    batch, is_quantized = [b.choice([1, 2, 3])] * b.chance(0.3), b.chance(0.25)
    rows, columns, depth = b.choice(SIZES + [0] * b.chance(0.2)), b.choice(SIZES), b.choice(DEPTHS)
    order = [*range(len(batch)), len(batch) + 1, len(batch)]
    flips = b.chance(0.2), b.chance(0.4)
    left = [*batch, depth, rows] if flips[0] else [*batch, rows, depth]
    right = [*batch, columns, depth] if flips[1] else [*batch, depth, columns]
    pair, dtype = factors(b, [left, right], is_quantized)
    for side in np.flatnonzero(flips):
        pair[side] = b.transpose(
            as_f32(b, pair[side]) if "bf16" in pair[side].type else pair[side], order
        )
    operands, arrays = with_zero_points(b, pair, is_quantized)
    name = "quantized_" * is_quantized + "batch_" * bool(batch) + "matmul"
    y = b.accumulate(name, operands, arrays[0] @ arrays[1], dtype=dtype)
    return b.transpose(y, order) if b.chance(0.2) else y


def convolution(b):
    name = b.choice(CONVOLUTIONS)
    first, second, _ = WINDOWS[name].split(" ")
    spatial = [axis for axis in first if axis.isdigit()]
    strides, dilations = ([b.choice([1, 1, 1, 2]) for _ in spatial] for _ in range(2))
    sizes = {"N": b.choice([1, 1, 2]), "C": b.choice(DEPTHS[:-1]), "F": b.choice(SIZES)}
    sizes |= {"G": b.choice([1, 2, 3]), "M": b.choice([1, 2])}
    widths = {axis: b.choice([1, 2, 3, 3, 4]) for axis in spatial}
    for axis, dilation in zip(spatial, dilations, strict=True):
        sizes[axis] = (widths[axis] - 1) * dilation + b.choice([1, 2, 5, 8, 12])
    shapes = [sizes[axis] for axis in first], [(sizes | widths)[axis] for axis in second]
    (x, filters), dtype = factors(b, shapes, name.endswith("_q"))
    if "bf16" not in x.type and b.chance(0.6):
        borders = [
            (b.choice([0, 1]), b.choice([0, 1, 2])) if axis in spatial else (0, 0) for axis in first
        ]
        x = b.pad(x, borders, 0 if dtype == "f4" else b.choice([0, 0, -128, 127]))
    operands, arrays = with_zero_points(b, [x, filters], name.endswith("_q"))
    sums = slide(name, *arrays, strides, dilations)
    return b.accumulate(name, operands, sums, sliding(strides, dilations), dtype)


def generate(seed):
    b = ModelBuilder(seed)
    b.is_exact = True
    for make in (product, convolution):
        y = make(b)
        b.results.append(b.relu(y) if b.chance(0.3) else y)
    return b


if __name__ == "__main__":
    sys.exit(main(__doc__, generate, CPUS))

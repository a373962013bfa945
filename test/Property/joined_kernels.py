"""Runs generated programs whose kernels may be joined, or read through a copy, against NumPy.

They are attention, a running sum or a scatter with its reader, products that share an input, and
a padding or a concatenation with its reader. Program number N depends on N alone, so
`--seed N --programs 1 --save DIR` writes a failing one out. It is not shrunk.
"""

import math
import sys

import numpy as np
from linalg_builder import indices
from linalg_test import listed
from model_builder import ModelBuilder, widened
from model_runs import main

LENGTHS = [1, 2, 5, 12, 23, 24, 25, 49, 64, 97, 130, 200]
DEPTHS = [1, 4, 8, 10, 16, 17, 32, 64]


# --- Attention ---


def exponential(body, element, largest, _):
    shifted = body.binary("subf", element, largest)
    return body.define(f"math.exp {shifted.name} :", np.exp(shifted.array))


def quotient(body, one, two, _):
    return body.define(f"arith.divf {one.name}, {two.name} :", one.array / two.array)


def softmax(b, x, axis):
    powers = np.exp(x.array - x.array.max(axis, keepdims=True, initial=-np.inf))
    array, form = powers / powers.sum(axis, keepdims=True), b.choice(["nd", "named", "spelt out"])
    if form == "nd":
        return b.nd("softmax", [x], array, axis=axis)
    if form == "named":
        outs = listed([b.empty(array.shape, array.dtype)])
        return b.tensor(
            f"linalg.softmax dimension({axis}) ins({listed([x])}) outs({outs}) ->", array
        )
    rows = indices(other for other in range(array.ndim) if other != axis)
    y = b.map(x, exponential, [(b.reduce(x, [axis], "maximumf", -np.inf), rows)])
    return b.map(y, quotient, [(b.reduce(y, [axis]), rows)])


def masked(b, scores):
    shape, last = scores.array.shape, scores.array.ndim - 1
    form = b.choice(["none", "none", "added", "chosen", "causal"])
    if form == "added":
        axes = b.choice([[last], [last - 1, last], [0, last], list(range(last + 1))])
        return b.combine("add", scores, b.parameter([shape[at] for at in axes], b.element), axes)
    if form == "chosen":
        keeps = b.data.random(shape[b.choice([-1, -2]) :]) < 0.7
        keeps[..., :1] = True
        array = np.where(keeps, scores.array, -np.inf).astype(b.element)
        return b.nd(
            "select", [b.given(keeps), scores, b.fixed(np.array(-np.inf, b.element))], array
        )

    def causal(body, element, _):
        ahead = body.binary("subf", body.index(last, b.element), body.index(last - 1, b.element))
        ahead = body.binary("maximumf", ahead, body.constant(0, b.element))
        return body.binary(
            "subf", element, body.binary("mulf", ahead, body.constant(99, b.element))
        )

    return b.map(scores, causal) if form == "causal" else scores


def swapped(b, x, first, second):
    order = list(range(x.array.ndim))
    order[first], order[second] = order[second], order[first]
    return b.transpose(x, order)


def batched_product(b, x, y):
    """Exporters join the batch and the heads for it, and part them again."""
    shape = x.array.shape
    if len(shape) < 4 or shape[:2] != y.array.shape[:2] or not shape[0] or b.chance(0.4):
        return b.matmul(x, y)
    return b.split(b.matmul(b.join(x, 0), b.join(y, 0)), 0, shape[0])


def operands_of_attention(b):
    lengths = LENGTHS + [0] * b.chance(0.3)
    length, depth = b.choice(lengths), b.choice(DEPTHS)
    batch, heads = b.choice([1, 1, 2, 3]), b.choice([1, 2, 3, 4])
    if b.chance(0.4):
        x = b.argument([batch, length, b.choice(DEPTHS)], b.element)
        made = [b.dense(x, heads * depth) for _ in range(3)]
        made = [b.bias(y, 2) if b.chance(0.6) else y for y in made]
        return [swapped(b, b.split(y, 2, heads), 1, 2) for y in made]
    leading = b.choice([[], [heads], [batch, heads]])
    q = b.argument([*leading, length, depth], b.element)
    if b.chance(0.15):
        return [q, q, q]
    if leading and b.chance(0.2):
        leading[-1] = 1
    others = length if b.chance(0.5) else b.choice(lengths)
    make = b.parameter if b.chance(0.25) else b.argument
    k = make([*leading, others, depth], b.element)
    return [q, k, k if b.chance(0.15) else make([*leading, others, b.choice(DEPTHS)], b.element)]


def attention(b):
    b.element = np.dtype(b.choice(["f4"] * 5 + ["f8"]))
    q, k, v = operands_of_attention(b)
    last, scale = q.array.ndim - 1, q.array.shape[-1] ** -0.5
    scaling = b.choice(["query", "both", "scores"])
    if scaling != "scores":
        q = b.scaled(q, scale if scaling == "query" else scale**0.5)
    if scaling != "both" and b.chance(0.3):
        scores = b.nd("matmul", [q, k], q.array @ k.array.swapaxes(-1, -2), transpose_b=True)
    else:
        k = swapped(b, k, -1, -2)
        scores = batched_product(b, q, b.scaled(k, scale**0.5) if scaling == "both" else k)
    scores = masked(b, b.scaled(scores, scale) if scaling == "scores" else scores)
    weights = softmax(b, scores, last - b.chance(0.08))
    if weights.array.shape[-1] == weights.array.shape[-2] and b.chance(0.1):
        weights = swapped(b, weights, -1, -2)
    y = batched_product(b, weights, v)
    if y.array.shape == q.array.shape and b.chance(0.2):
        y = b.combine("add", y, q)
    b.results += [one for one in (scores, weights, y) if b.chance(0.06)]
    if last == 3 and b.chance(0.7):
        y = b.join(swapped(b, y, 1, 2), 2)
    return b.dense(y, b.choice(DEPTHS)) if b.chance(0.3) else y


# --- Readers ---


def reader(b, x):
    shape, dtype = x.array.shape, x.array.dtype
    last, axis = len(shape) - 1, b.random.randrange(len(shape))
    forms = ["relu", "bias", "square", "other", "sum", "rows", "centre", "slice", "transpose"]
    form = b.choice(forms + ["softmax", "dense"] * (dtype.kind == "f"))
    if dtype == "f2" and form in ("sum", "rows", "centre", "softmax", "dense"):
        form = "relu"
    return {
        "relu": lambda: b.relu(x),
        "bias": lambda: b.bias(x, axis),
        "square": lambda: b.combine("mul", x, x),
        "other": lambda: b.combine("sub", b.argument(shape, dtype), x),
        "sum": lambda: b.mean(x, [axis]),
        "rows": lambda: b.mean(x, list(range(axis, last + 1))),
        "centre": lambda: b.combine("sub", x, b.mean(x, [last]), range(last)),
        "slice": lambda: b.relu(b.slice(x, axis, shape[axis] // 3, shape[axis])),
        "transpose": lambda: b.relu(swapped(b, x, axis, last)),
        "softmax": lambda: softmax(b, b.scaled(x, 0.1), last),
        "dense": lambda: b.dense(x, b.choice(DEPTHS)) if last else b.relu(x),
    }[form]()


def large_shape(b):
    """A chain needs many rows, and more of them than the second cache holds."""
    inner = [b.choice([1, 3, 8, 33, 100, 515]) for _ in range(b.choice([1, 1, 2]))]
    inner[-1] = min(inner[-1], 33) if len(inner) > 1 else inner[-1]
    outer = [b.choice([1, 2, 3])] * b.chance(0.4)
    rows = b.choice([300_000, 300_000, 500]) // math.prod(outer + inner) + b.random.randint(1, 9)
    return [*outer, rows, *inner], len(outer) + 1


def running_sum(b):
    shape, axis = large_shape(b)
    axis = b.random.randint(axis, len(shape) - 1)
    x = b.argument(shape, np.dtype(b.choice(["f4", "f4", "f8", "i4", "i8"])))
    exclusive, reverse = b.chance(0.3), b.chance(0.3)
    sums = np.cumsum(widened(np.flip(x.array, axis) if reverse else x.array), axis)
    sums = ((np.flip(sums, axis) if reverse else sums) - x.array * exclusive).astype(x.array.dtype)
    return reader(b, b.nd("cumsum", [x], sums, axis=axis, exclusive=exclusive, reverse=reverse))


def scatter(b):
    """An unpooling, which scatters within each plane."""
    height, width = b.choice([1, 4, 7, 16]), b.choice([2, 5, 16, 33])
    batch = b.choice([1, 2, 3])
    channels = b.choice([80_000, 80_000, 100]) // (batch * height * width) + 1
    x = b.argument([batch, channels, height, width], np.dtype(b.choice(["f4", "f4", "f8", "i4"])))
    down, across = 2 * np.indices(x.array.shape)[2:] + b.data.integers(0, 2, (2, *x.array.shape))
    places = down * 2 * width + across
    planes = np.zeros((batch * channels, 4 * height * width), x.array.dtype)
    np.put_along_axis(planes, places.reshape(len(planes), -1), x.array.reshape(len(planes), -1), 1)
    array = planes.reshape(batch, channels, 2 * height, 2 * width)
    return reader(b, b.nd("max_unpool2d", [x, b.given(places)], array, kernel_size=[2]))


def collage(b):
    dtype = np.dtype(b.choice(["f4", "f4", "f4", "f8", "f2", "i1", "i4", "i8"]))
    x = b.argument(b.shape(b.choice([1, 2, 2, 3, 4])), dtype)
    for _ in range(b.choice([1, 1, 1, 2, 3])):
        shape = list(x.array.shape)
        if x.array.size > 20_000:
            break
        if b.chance(0.3):
            x = b.relu(x)
        if b.chance(0.5):
            borders = [(b.choice([0, 0, 1, 9]), b.choice([0, 0, 1, 3])) for _ in shape]
            # Upstream's verifier refuses the offset of an empty source at the end of an axis.
            x = b.pad(x, borders, b.choice([0, 2])) if x.array.size else x
            continue
        axis, parts = b.random.randrange(len(shape)), [x]
        for _ in range(b.random.randint(1, 4)):
            shape[axis] = b.choice([0, 1, 1, 3, 8, 13])
            parts.append(b.choice([b.argument, b.argument, b.parameter])(shape, dtype))
            parts += [x] * b.chance(0.1)
        x = b.concat(b.shuffled(parts, 1), axis)
    b.results += [x] * b.chance(0.05)
    return reader(b, x)


# --- Products that share an input ---


def shared_input(b):
    dtype = np.dtype(b.choice(["f4", "f4", "f4", "f8", "i4"]))
    depth, leading = b.choice([5, 16, 33, 64, 300]), [b.choice([1, 2, 3])] * b.chance(0.4)
    x, made = b.argument([*leading, b.choice(LENGTHS), depth], dtype), []
    x = b.relu(x) if b.chance(0.3) else x
    for _ in range(b.random.randint(2, 5)):
        form = b.choice(["dense"] * 4 + ["itself", "earlier", "transposed"])
        fitting = [y for y in made if y.array.shape[-1] == depth]
        if form in ("itself", "earlier") and depth <= 64:
            other = b.choice(fitting) if fitting and form == "earlier" else x
            y = b.matmul(x, swapped(b, other, -1, -2))
        else:
            y = b.dense(x, b.choice([depth, depth, 2, 7, 16, 50, 100]))
        y = b.bias(y, y.array.ndim - 1) if b.chance(0.4) else y
        alike = [one for one in made if one.array.shape == y.array.shape]
        if alike and b.chance(0.3):
            y = b.combine("mul", y, b.relu(b.choice(alike)))
        if form == "transposed":
            b.results.append(b.transpose(y, b.shuffled(range(y.array.ndim), 1)))
        made.append(y)
    b.results += [y for y in made[:-1] if b.chance(0.8)]
    return made[-1]


def generate(seed):
    b = ModelBuilder(seed)
    parts = [attention, attention, running_sum, scatter, shared_input, shared_input]
    for part in [b.choice(parts), collage]:
        last = part(b)
        b.results.append(last)
    return b


if __name__ == "__main__":
    sys.exit(main(__doc__, generate))

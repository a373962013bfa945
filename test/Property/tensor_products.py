"""Recipes for matrix products, and the ops that follow them."""

import math

import numpy as np
from tensor_elementwise import apply_to
from tensor_values import MOST_ELEMENTS, NUMBERS, REALS, require, summed

MOST_TERMS = 8_000_000


def free_size(b):
    return b.choice((31, 48, 65, 100)) if b.chance(0.25) else b.size()


def add_epilogue(b, product):
    for _ in range(b.between(0, 2) if product.element in REALS else 0):
        product = apply_to(b, b.choice(("add", "add", "multiply", "relu", "maximum")), product)


def matmul(b):
    x = b.pick(NUMBERS, rank=2)
    flips, is_left = [b.chance(0.3), b.chance(0.3)], b.chance(0.6)
    own_flip, other_flip = flips if is_left else flips[::-1]
    depth = x.shape[-1 if is_left != own_flip else -2]
    batch = [free_size(b) % 4 if n == 1 else b.choice((n, n, 1)) for n in x.shape[:-2]]
    batch = b.choice((batch, batch, batch, [], [], [2, *batch]))
    free = b.choice((free_size(b), free_size(b), x.shape[-2]))
    require(2 * x.data.array.size * free <= MOST_TERMS)
    sides = (depth, free) if is_left != other_flip else (free, depth)
    y = b.shaped(x.element, (*batch, *sides))
    require(math.prod(x.shape) // max(depth, 1) * free <= MOST_ELEMENTS)
    require(depth or math.prod(n or 1 for n in x.shape) * free <= MOST_ELEMENTS)

    def multiply(*arrays):
        pairs = zip(arrays, flips, strict=True)
        left, right = (array.swapaxes(-1, -2) if flip else array for array, flip in pairs)
        return np.einsum("...ik,...kj->...ij", left, right)

    operands = [x, y] if is_left else [y, x]
    attributes = {"transpose_a": flips[0], "transpose_b": flips[1]}
    add_epilogue(b, b.emit("matmul", operands, lambda *d: summed(multiply, *d), **attributes))


def einsum(b):
    x = b.pick(NUMBERS, rank=1)
    sizes = dict(zip("abcde", x.shape, strict=False))
    first = "".join(sizes)
    if x.rank > 1 and x.shape[0] == x.shape[-1] and b.chance(0.3):
        del sizes[first[-1]]
        first = first[:-1] + "a"
    terms, operands = [first], [x]
    if b.chance(0.85):
        shared = b.random.sample(list(sizes), b.between(0, len(sizes)))
        own = {label: free_size(b) for label in "xy"[: b.choice((0, 1, 1, 1, 2))]}
        sizes |= own
        terms.append("".join(b.random.sample([*shared, *own], len(shared) + len(own))))
        operands.append(b.shaped(x.element, [sizes[label] for label in terms[1]]))
    kept = [one for one in sizes if b.chance(0.35 if all(one in t for t in terms) else 0.9)]
    if b.chance(0.5):
        b.random.shuffle(kept)
    require(math.prod(size or 1 for size in sizes.values()) <= MOST_TERMS / 4)
    equation = f"{','.join(terms)}->{''.join(kept)}"

    def function(*data):
        return summed(lambda *arrays: np.einsum(equation, *arrays), *data)

    add_epilogue(b, b.emit("einsum", operands, function, equation=equation))


RECIPES = {matmul: 8, einsum: 4}

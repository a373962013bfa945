"""The random choices that the steps of a `linalg` program share.

Upstream works out the results, so only the arrays of arguments and constants have contents. Any
other gives a shape and a type.
"""

import math
import random

import numpy as np
from linalg_test import Body, Program, Value, generic_text

SIZES = [1, 1, 2, 3, 4, 5, 8, 11, 16, 17, 24, 33, 70]
MOST_STEPS = 100_000
# Keeps sums of floats small enough to be exact.
LARGEST_FLOAT = 32


def indices(loops):
    return ", ".join(f"d{loop}" for loop in loops)


def whole(x):
    """The tensor as an operand, with a loop for each axis."""
    return x, indices(range(x.array.ndim))


class Builder(Program):
    def __init__(self, seed):
        self.random, self.data = random.Random(seed), np.random.default_rng(seed)
        share = self.choice([0, 0, 0, 0.4, 1])
        super().__init__(share == 1, {size for size in range(100) if self.chance(share)})
        self.sizes = SIZES + [0, 0] * self.chance(0.15)
        self.values = []
        # The tensors whose elements may be above `LARGEST_FLOAT`.
        self.grown = set()

    def chance(self, share):
        return self.random.random() < share

    def choice(self, items):
        return self.random.choice(items)

    def shuffled(self, items, share=0.3):
        items = list(items)
        return self.random.sample(items, len(items)) if self.chance(share) else items

    def dtype(self):
        return np.dtype(self.choice(["f4"] * 6 + ["f8", "f2", "?", "i1", "i2", "i4", "i4", "i8"]))

    @staticmethod
    def sums_exactly(dtype):
        return dtype not in (np.dtype("f2"), np.dtype("?"))

    def extra_size(self, sizes):
        room = MOST_STEPS // math.prod(max(size, 1) for size in sizes)
        return self.choice([size for size in self.sizes if size <= max(room, 1)])

    def shape(self, rank):
        sizes = []
        for _ in range(rank):
            sizes.append(self.extra_size(sizes))
        return self.shuffled(sizes, 1)

    def contents(self, shape, dtype):
        low, high = (0, 2) if dtype.kind == "b" else (-5, 6)
        return np.asarray(self.data.integers(low, high, shape)).astype(dtype)

    def argument(self, shape, dtype):
        return super().argument(self.contents(shape, dtype))

    def weights(self, shape, dtype):
        array = self.contents(shape, dtype)
        return self.tensor(f'arith.constant dense<"0x{array.tobytes().hex()}"> :', array)

    def some(self, shape, dtype):
        """An earlier value of that shape and type, or a new one."""
        wanted = (tuple(shape), dtype)
        fitting = [one for one in self.values if (one.array.shape, one.array.dtype) == wanted]
        if fitting and self.chance(0.7):
            return self.choice(fitting)
        if self.chance(0.2):
            return self.fill(shape, dtype, self.random.randint(-2, 2))
        if (
            self.chance(0.3)
            and dtype.kind != "b"
            and all(shape)
            and not any(map(self.hides, shape))
        ):
            return self.weights(shape, dtype)
        return self.argument(shape, dtype)

    def result(self, text, shape, dtype):
        return self.tensor(text, np.zeros(shape, dtype))

    def grows(self, *tensors):
        self.grown.update(tensors)
        return list(tensors)

    def loop_nest(self, kinds, inputs, outputs, compute):
        """A `linalg.generic`. `compute` takes a body and the elements, and gives those to yield."""
        body = Body({})
        elements = [body.value(np.zeros((), x.array.dtype)) for x, _ in [*inputs, *outputs]]
        yielded = compute(body, *elements)
        text = generic_text(kinds, inputs, outputs, elements, body.lines, yielded)
        types = ", ".join(x.type for x, _ in outputs)
        names = [f"%v{len(self.lines)}_{number}" for number in range(len(outputs))]
        names[0] = f"%v{len(self.lines)}"
        self.lines.append(f"{', '.join(names)} = {text} ({types})")
        return [self.value(name, x.array) for name, (x, _) in zip(names, outputs, strict=True)]

    def elementwise(self, x, dtype, compute, others=()):
        outs = whole(self.empty(x.array.shape, dtype))
        return self.loop_nest(["parallel"] * x.array.ndim, [whole(x), *others], [outs], compute)

    def bounded(self, x):
        """Takes floats that may have grown too large modulo a small number."""
        if x not in self.grown or x.array.dtype.kind != "f":
            return x

        def compute(body, element, _):
            return [apply(body, "arith.remf", element, body.constant(29, x.array.dtype))]

        return self.elementwise(x, x.array.dtype, compute)[0]


def apply(body, name, *operands):
    """A scalar op whose result has the type of its last operand."""
    names = ", ".join(operand.name for operand in operands)
    return body.define(f"{name} {names} :", operands[-1].array)


def untyped(body, text, type_name, dtype):
    """A scalar op whose text does not end with its result's type."""
    value = Value(body.value(np.zeros((), dtype)).name, type_name, np.zeros((), dtype))
    body.lines.append(f"  {value.name} = {text}")
    return value

"""The layers that generated models are made of, each with its result as NumPy works it out."""

import math

import numpy as np
from linalg_builder import Builder, indices, whole
from linalg_named import WINDOWS, without_arrow
from linalg_shapes import is_expressible, sizes_of
from linalg_test import Value, element_of, listed
from nd_test import attribute

PLACES, TAPS = str.maketrans("012", "xyz"), str.maketrans("012", "ijk")


def widened(array):
    return array.astype("f8" if array.dtype.kind == "f" else "i8")


def windows_of(array, axes, widths, strides, dilations):
    """The axes become those of the windows' places, and their taps come last."""
    for axis, width, stride, dilation in zip(axes, widths, strides, dilations, strict=True):
        places = np.arange(0, array.shape[axis] - (width - 1) * dilation, stride)
        array = array.take(places[:, None] + np.arange(width) * dilation, axis)
        array = np.moveaxis(array, axis + 1, -1)
    return array


def slide(name, x, filters, strides, dilations):
    """What a convolution or a pooling of `WINDOWS` adds to its start."""
    first, second, third = WINDOWS[name].split(" ")
    spatial = [axis for axis in first if axis.isdigit()]
    widths = [filters.shape[second.index(axis)] for axis in spatial]
    windows = windows_of(widened(x), list(map(first.index, spatial)), widths, strides, dilations)
    if name.startswith("pooling"):
        return getattr(windows, name.split("_")[-1])(tuple(range(x.ndim, windows.ndim)))
    given = first.translate(PLACES) + "".join(spatial).translate(TAPS)
    equation = f"{given},{second.translate(TAPS)}->{third.translate(PLACES)}"
    return np.einsum(equation, windows, widened(filters), optimize=True)


def sliding(strides, dilations):
    vector = f"tensor<{len(strides)}xi64>"
    return f"{{strides = dense<{strides}> : {vector}, dilations = dense<{dilations}> : {vector}}}"


class ModelBuilder(Builder):
    """Floats stay at about 1, so that one tolerance suits them all."""

    def __init__(self, seed):
        super().__init__(seed)
        self.results, self.constants = [], []
        self.is_exact = False

    def contents(self, shape, dtype):
        if dtype.kind != "f":
            return super().contents(shape, dtype)
        return np.asarray(self.data.normal(size=shape), dtype)

    def given(self, array):
        """An argument with these contents."""
        return super(Builder, self).argument(array)

    def fixed(self, array, element=None, bits=None):
        """A constant, whose sizes are never `?`."""
        sizes = "".join(f"{size}x" for size in array.shape)
        text = f'"0x{(array if bits is None else bits).tobytes().hex()}"' if array.size else ""
        kind = f"tensor<{sizes}{element or element_of(array.dtype)}>"
        return Value(self.define(f"arith.constant dense<{text}> : {kind}"), kind, array)

    def parameter(self, shape, dtype, depth=1):
        """Weights for sums of `depth` terms: a constant, perhaps shared or computed, or not."""
        wanted = (tuple(shape), dtype)
        earlier = [one for one in self.constants if (one.array.shape, one.array.dtype) == wanted]
        if earlier and self.chance(0.4):
            return self.choice(earlier)
        array = self.contents(shape, dtype)
        if dtype.kind == "f":
            array /= math.sqrt(max(depth, 1))
        if self.chance(0.12):
            return self.given(array)
        order = self.shuffled(range(array.ndim), 0.3)
        constant = weights = self.fixed(array.transpose(order))
        # What is computed from a constant counts as one only if its sizes are known.
        hides, self.hides = self.hides, self.hides if self.chance(0.1) else lambda _: False
        if order != sorted(order):
            weights = self.transpose(weights, np.argsort(order).tolist())
        if self.chance(0.15):
            weights = self.scaled(weights, -1)
        self.hides = hides
        if self.chance(0.08):
            self.results.append(self.choice([constant, weights]))
        self.constants.append(weights)
        return weights

    def nd(self, name, operands, gives, **attributes):
        names, types = listed(operands).split(" : ")
        settings = ", ".join(f"{key} = {attribute(value)}" for key, value in attributes.items())
        return self.tensor(f"nd.{name} {names} {{{settings}}} : ({types}) ->", gives)

    # --- Ops that move data ---

    def transpose(self, x, order):
        array = x.array.transpose(order)
        if self.chance(0.3):
            return self.nd("transpose", [x], array, perm=order)
        outs = self.empty(array.shape, array.dtype)
        if "?" in x.type + outs.type:
            return self.generic(array.shape, [(x, indices(np.argsort(order)))], whole(outs))
        y = without_arrow(self, "transpose", x, outs, f"permutation = {order}")
        y.array = array
        return y

    def regroup(self, x, axis, count, parts):
        """Joins `count` axes into one, or splits one into `parts`."""
        shape = list(x.array.shape)
        many = parts if count == 1 else shape[axis : axis + count]
        shape[axis : axis + count] = parts
        array = x.array.reshape(shape)
        groups = [[at] for at in range(max(len(shape), x.array.ndim))]
        groups[axis : axis + len(many)] = [list(range(axis, axis + len(many)))]
        if not is_expressible(self, math.prod(many), many) or x.type != self.type_of(x.array):
            sizes = f"tensor<{len(shape)}xindex>"
            names = ", ".join(map(self.size, shape))
            listing = self.define(f"tensor.from_elements {names} : {sizes}")
            return self.tensor(
                f"tensor.reshape {x.name}({listing}) : ({x.type}, {sizes}) ->", array
            )
        text = f"tensor.collapse_shape {x.name} {groups}"
        if count == 1:
            text = f"tensor.expand_shape {x.name} {groups} output_shape {sizes_of(self, shape)}"
        return self.tensor(f"{text} : {x.type} into", array)

    def split(self, x, axis, first):
        return self.regroup(x, axis, 1, [first, x.array.shape[axis] // first])

    def join(self, x, axis, count=2):
        return self.regroup(x, axis, count, [math.prod(x.array.shape[axis : axis + count])])

    def pad(self, x, borders, number=0):
        dtype = x.array.dtype
        array = np.pad(x.array, borders, constant_values=number)
        if self.chance(0.3):
            operands = [x, self.fixed(np.array(borders)), self.fixed(np.array(number, dtype))]
            return self.nd("pad", operands, array)
        low, high = map(list, zip(*borders, strict=True))
        places = ", ".join(f"%p{axis}: index" for axis in range(array.ndim))
        body = f"^bb0({places}): tensor.yield {self.constant(number, dtype)} : {element_of(dtype)}"
        sizes = zip(x.type.removeprefix("tensor<").split("x"), array.shape, strict=False)
        kind = "".join("?x" if text == "?" else f"{size}x" for text, size in sizes)
        kind = f"tensor<{kind}{element_of(dtype)}>"
        name = self.define(
            f"tensor.pad {x.name} low{low} high{high} {{ {body} }} : {x.type} to {kind}"
        )
        if kind == self.type_of(array):
            return self.value(name, array)
        return self.tensor(f"tensor.cast {name} : {kind} to", array)

    def concat(self, parts, axis):
        array = np.concatenate([part.array for part in parts], axis)
        if self.chance(0.3) or not array.size or not parts[-1].array.size:
            return self.nd("concat", parts, array, axis=axis)
        names, types = listed(parts).split(" : ")
        return self.tensor(f"tensor.concat dim({axis}) {names} : ({types}) ->", array)

    def slice(self, x, axis, start, stop, step=1):
        if not x.array.size:
            return x
        array = x.array[(slice(None),) * axis + (slice(start, stop, step),)]
        starts, steps = [0] * array.ndim, [1] * array.ndim
        starts[axis], steps[axis] = start, step
        place = f"{starts} {sizes_of(self, array.shape)} {steps}"
        return self.tensor(f"tensor.extract_slice {x.name}{place} : {x.type} to", array)

    # --- Ops that compute ---

    def map(self, x, body, others=(), dtype=None):
        outs = self.empty(x.array.shape, dtype or x.array.dtype)
        return self.generic(x.array.shape, [whole(x), *others], whole(outs), body)

    def combine(self, name, x, y, axes=None):
        """`name` is an op of `arith` without its last letter. y has these axes of x, or all."""
        name += x.array.dtype.kind
        other = whole(y) if axes is None else (y, indices(axes))
        return self.map(x, lambda body, one, two, _: body.binary(name, one, two), [other])

    def with_number(self, name, x, number):
        dtype = x.array.dtype
        return self.map(
            x, lambda body, one, _: body.binary(name, one, body.constant(number, dtype))
        )

    def scaled(self, x, factor):
        return self.with_number("mul" + x.array.dtype.kind, x, factor)

    def relu(self, x):
        return self.with_number("maximumf" if x.array.dtype.kind == "f" else "maxsi", x, 0)

    def reduce(self, x, axes, combiner=None, start=0):
        shape, dtype = x.array.shape, x.array.dtype
        kept = [axis for axis in range(len(shape)) if axis not in axes]
        outs = self.fill([shape[axis] for axis in kept], dtype, start)
        combiner = combiner or "add" + dtype.kind
        return self.generic(shape, [whole(x)], (outs, indices(kept)), combiner=combiner)

    def mean(self, x, axes):
        if x.array.dtype.kind != "f":
            return self.reduce(x, axes)
        count = math.prod(x.array.shape[axis] for axis in axes)
        return self.scaled(self.reduce(x, axes), 1 / max(count, 1))

    def accumulate(self, name, inputs, sums, attributes="", dtype=None):
        """A named op that adds `sums` to zeros, or to something else."""
        dtype = np.dtype(dtype or inputs[0].array.dtype)
        start = self.fill(sums.shape, dtype, 0)
        if not self.is_exact or dtype.kind != "f":
            if self.chance(0.15):
                start = self.combine(
                    "add", start, self.parameter(sums.shape[-1:], dtype), [sums.ndim - 1]
                )
            elif self.chance(0.1):
                start = self.fill(sums.shape, dtype, 2)
        return self.named(name, inputs, start, (start.array + sums).astype(dtype), attributes)

    def matmul(self, x, y):
        sums = widened(x.array) @ widened(y.array)
        shapes = x.array.shape, y.array.shape
        if shapes[0][:-2] != shapes[1][:-2] or sums.ndim > 3 or self.chance(0.3):
            return self.nd("matmul", [x, y], sums.astype(x.array.dtype))
        return self.accumulate("batch_matmul" if sums.ndim == 3 else "matmul", [x, y], sums)

    def dense(self, x, features):
        depth = x.array.shape[-1]
        return self.matmul(x, self.parameter([depth, features], x.array.dtype, depth))

    def bias(self, x, axis):
        return self.combine("add", x, self.parameter([x.array.shape[axis]], x.array.dtype), [axis])

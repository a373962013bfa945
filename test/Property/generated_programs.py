"""Makes a random `nd` program from a seed, of the ops that `--convert-nd-to-lt` has kernels for."""

import contextlib
import itertools
import math
from dataclasses import dataclass

import numpy as np
import tensor_arrays as arrays
import tensor_elementwise as elementwise
import tensor_products as products
import tensor_reductions as reductions
from tensor_builder import Builder
from tensor_program import Program, block_lines, names, parameters, types
from tensor_values import BOOL, FLOATS, MOST_ELEMENTS, Rejected, moved, require

ELEMENTS = ("f32", "f16", "bf16", "i32", "i64", BOOL)
# They lie round a data block, a repeat, and the most repeats of one op.
SIZE_SETS = (
    *[(1, 1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 33)] * 2,
    *[(1, 2, 3, 7, 8, 63, 64, 65, 127, 129, 255, 256, 257)] * 2,
    *((1, 1, 7, 65), (8, 16, 64), (0, 1, 7, 9, 65), (2, 3, 300)),
)
# Each has more rows than an op has repeats, or rows that are too long for a stride or a buffer.
LARGE_SHAPES = (
    *((16385,), (70001,), (2, 33000), (3, 2, 9000), (20000, 3), (9, 8193), (5, 2049), (4100, 1)),
    *((257, 65), (1030, 7), (513, 63), (300, 2, 9), (33, 2100), (3, 70, 66), (2, 257, 129)),
    *((2, 3, 31, 65), (1, 2, 130, 260), (70, 5, 6, 7)),
)
LOCAL_BYTES = (4096, 4096, 6000, 8192, 16384, 32768, 65536, 196608, 196608, 196608)
BLOCKS = (1, 1, 2, 3, 5, 8, 8, 8, 13, 40)
# The device compares no 64-bit integers, which are only for indices.
WITHOUT_I64 = ("argmax", "argmin", "max_pool2d")
WITHOUT_GRADIENT = ("truncatemod", "reduce_prod")


@dataclass
class DeviceProgram(Program):
    blocks: int = 8
    local_bytes: int = 196608
    # If so, it gives the gradient of its first output for each argument that is a float.
    is_gradient: bool = False

    def results(self):
        if not self.is_gradient:
            return self.body.outputs
        sources = [value for value in self.body.captures() if value.element in FLOATS]
        require(sources and self.body.outputs[0].element in FLOATS)
        return sources

    def text(self):
        if not self.is_gradient:
            return super().text()
        sources, outputs = self.results(), self.body.outputs
        gradients = ", ".join(f"%d{value.name[1:]}" for value in sources)
        lines = [
            f"func.func @main({parameters(self.body.captures())}) -> ({types(sources)}) {{",
            f"  %tape, %y:{len(outputs)} = nd.tape ({{",
            f"    nd.watch {names(sources)} : ({types(sources)}) -> ()",
            *(f"  {line}" for line in block_lines(self.body, "nd.yield", [])),
            f"  }}) : () -> (!nd.tape, {types(outputs)})",
            f"  {gradients} = nd.gradient %tape, %y#0, {names(sources)}",
            '      {unconnected_gradients = "zero"}',
            f"      : (!nd.tape, {types([outputs[0], *sources])}) -> ({types(sources)})",
            f"  return {gradients} : {types(sources)}",
        ]
        return "\n".join([*lines, "}", ""])


class DeviceBuilder(Builder):
    def __init__(self, seed, recipes):
        super().__init__(seed, recipes)
        self.program = DeviceProgram(
            self.block,
            blocks=self.choice(BLOCKS),
            local_bytes=self.choice(LOCAL_BYTES),
            is_gradient=self.chance(0.25),
        )
        self.sizes = self.choice(SIZE_SETS)
        self.dynamic_share = self.choice((0, 0, 0.3, 0.6, 1, 1))
        self.constant_share = self.choice((0, 0, 0, 0.15, 0.4))
        self.is_consistent, self.is_open = self.chance(0.6), {}

    def shape(self):
        if self.is_large:
            return self.choice(LARGE_SHAPES)
        return super().shape()

    def value(self, data, dynamic=None):
        """Mostly a size is `?` everywhere or nowhere, as in a model; a mixture gives it away."""
        if dynamic is None and self.is_consistent:
            for size in data.array.shape:
                self.is_open.setdefault(size, self.chance(self.dynamic_share))
            dynamic = tuple(self.is_open[size] for size in data.array.shape)
        return super().value(data, dynamic)

    def emit(self, name, operands, function, **attributes):
        require(not (self.program.is_gradient and name in WITHOUT_GRADIENT))
        require(not (name in WITHOUT_I64 and operands[0].element == "i64"))
        made = super().emit(name, operands, function, **attributes)
        require(all(value.element in ELEMENTS for value in self.block.ops[-1].results))
        return made


def cast(b):
    elementwise.cast_to(b, b.pick(), b.choice(ELEMENTS))


def gather_rows(b):
    x = b.pick(rank=1)
    require(x.shape[0] > 0)
    shape = [b.size() for _ in range(b.choice((0, 1, 1, 1, 2)))]
    require(math.prod(shape) * math.prod(x.shape[1:]) <= MOST_ELEMENTS)
    rows = b.literal(b.numbers.integers(0, x.shape[0], shape))
    b.emit("gather", [x, rows], lambda x, at: moved(x.array.take(at.array, 0), x), axis=0)


def max_unpool(b):
    """Undoes a new pool. Where its windows overlap, indices repeat."""
    reductions.max_pool(b)
    pool = b.block.ops[-1]
    x, indices = pool.results
    window, stride, padding = pool.attributes.values()
    sides = zip(x.shape[-2:], window, stride, padding, strict=True)
    least = [(n - 1) * step - 2 * pad + size for n, size, step, pad in sides]
    plane = pool.operands[0].shape[-2:]
    if b.chance(0.5):
        x = b.shaped(x.element, x.shape)

    def function(data, places, *_):
        count = math.prod(x.shape[:-2])
        planes = np.zeros((count, math.prod(plane)), data.array.dtype)
        np.put_along_axis(planes, places.array.reshape(count, -1), data.array.reshape(count, -1), 1)
        return moved(planes.reshape(*x.shape[:-2], *plane), data)

    size = [] if tuple(least) == plane else [b.literal(plane)]
    b.emit("max_unpool2d", [x, indices, *size], function, **pool.attributes)


RECIPES = {
    **{elementwise.arithmetic: 12, elementwise.any_function: 12, elementwise.transcendental: 4},
    **{cast: 6, elementwise.select: 4, products.matmul: 6},
    **{reductions.reduce: 12, reductions.center: 4, reductions.softmax: 3},
    **{reductions.layer_norm: 3, reductions.arg_extreme: 4, reductions.log_sum_exp: 1},
    **{reductions.max_pool: 3, max_unpool: 3, gather_rows: 4, arrays.count_up: 1},
    **{arrays.reshape: 3, arrays.unit_axis: 2, arrays.transpose: 6, arrays.broadcast_to: 2},
    **{arrays.strided_slice: 6, arrays.split: 1, arrays.join: 4, arrays.pad: 3},
}


def build(b):
    # Each program leaves out some recipes, so that the others meet more often.
    share = b.choice((0.15, 0.3, 0.6))
    b.recipes = {recipe: weight for recipe, weight in b.recipes.items() if b.chance(share)}
    require(b.recipes)
    program, body = b.program, b.program.body
    element = b.choice(("f32", "f32", "f32", "f16", "f16", "bf16", "i32"))
    b.pool.append(b.value(b.contents(element, () if b.chance(0.03) else b.shape())))
    b.grow(b.between(1, 9))

    if program.is_gradient:
        # Weights, since the plain sum of a softmax or a norm has next to no gradient.
        y = b.pick(FLOATS)
        weights = b.value(b.contents(y.element, y.shape), y.dynamic)
        body.outputs = [elementwise.apply(b, "multiply", y, weights)]
    else:
        made = [value for value in body.values() if value in b.pool]
        used = {value for op in body.ops for value in op.inputs()}
        body.outputs = [value for value in made if value not in used or b.chance(0.12)]
    body.drop_dead_ops()
    require(len(body.ops) > program.is_gradient and program.results())
    program.evaluate()
    if program.is_gradient:
        require(all(np.isfinite(one.data.array).all() for one in body.values() + body.captures()))
    return program


@np.errstate(all="ignore")
def generate(seed):
    for attempt in itertools.count():
        with contextlib.suppress(Rejected):
            return build(DeviceBuilder(seed * 1000 + attempt, RECIPES))

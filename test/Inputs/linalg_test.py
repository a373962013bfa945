"""Builds a function of upstream `linalg` ops, works out its results with NumPy, and compares them.

    program = Program()
    x = program.argument(np.arange(6, dtype="f4").reshape(2, 3))
    start = program.fill([2], "f4", 0)
    sums = program.generic([2, 3], [(x, "d0, d1")], (start, "d0"), combiner="addf")
    program.check([sums])

Results must be exact, so floats should be small whole numbers.
"""

import json
import subprocess
from dataclasses import dataclass

import numpy as np
from piton_test import run

LEVELS = ["-O0", "-O2"]

# The binary ops of `arith`, without that prefix.
BINARY = {
    "addf": np.add,
    "subf": np.subtract,
    "mulf": np.multiply,
    "remf": np.fmod,
    "maximumf": np.maximum,
    "minimumf": np.minimum,
    "addi": np.add,
    "subi": np.subtract,
    "muli": np.multiply,
    "maxsi": np.maximum,
    "minsi": np.minimum,
    "andi": np.bitwise_and,
    "ori": np.bitwise_or,
    "xori": np.bitwise_xor,
}
UNSIGNED = {"maxui": np.maximum, "minui": np.minimum}


def reduce(combiner, terms, start):
    """Combines `start` with the terms along their last axis."""
    terms = np.concatenate([start[..., None], terms], -1)
    if combiner in UNSIGNED:
        terms = terms.view(f"u{terms.itemsize}")
    combined = {**BINARY, **UNSIGNED}[combiner].reduce(terms, -1, dtype=terms.dtype)
    return np.asarray(combined).view(start.dtype)


def element_of(dtype):
    dtype = np.dtype(dtype)
    return "i1" if dtype.kind == "b" else f"{dtype.kind}{8 * dtype.itemsize}"


def literal(number, dtype):
    number = np.array(number, dtype)
    if number.dtype.kind == "f":
        return hex(number.view(f"u{number.itemsize}"))
    return str(int(number))


@dataclass(eq=False)
class Value:
    name: str
    type: str
    array: np.ndarray


class Program:
    """With `is_dynamic`, every size is a `?`. Without it, only those in `hidden` are."""

    def __init__(self, is_dynamic=False, hidden=()):
        self.hides = lambda size: is_dynamic or size in hidden
        self.arguments, self.lines = [], []
        # Each size that is known to the program, as a tensor and one of its axes.
        self.axes = {}

    def type_of(self, array):
        sizes = "".join("?x" if self.hides(size) else f"{size}x" for size in array.shape)
        return f"tensor<{sizes}{element_of(array.dtype)}>"

    def define(self, text):
        name = f"%v{len(self.lines)}"
        self.lines.append(f"{name} = {text}")
        return name

    def value(self, name, array):
        value = Value(name, self.type_of(array), array)
        self.axes.update({size: (value, axis) for axis, size in enumerate(array.shape)})
        return value

    def tensor(self, text, array):
        """The result of an op whose text ends with its type."""
        return self.value(self.define(f"{text} {self.type_of(array)}"), np.asarray(array))

    def argument(self, array):
        self.arguments.append(self.value(f"%a{len(self.arguments)}", np.array(array, order="C")))
        return self.arguments[-1]

    def constant(self, number, dtype):
        return self.define(f"arith.constant {literal(number, dtype)} : {element_of(dtype)}")

    def size(self, size):
        if size not in self.axes:
            return self.define(f"arith.constant {size} : index")
        value, axis = self.axes[size]
        position = self.define(f"arith.constant {axis} : index")
        return self.define(f"tensor.dim {value.name}, {position} : {value.type}")

    def empty(self, shape, dtype):
        sizes = ", ".join(self.size(size) for size in shape if self.hides(size))
        return self.tensor(f"tensor.empty({sizes}) :", np.zeros(shape, dtype))

    def fill(self, shape, dtype, number):
        scalar, empty = self.constant(number, dtype), self.empty(shape, dtype)
        text = f"linalg.fill ins({scalar} : {element_of(dtype)}) outs({listed([empty])}) ->"
        return self.tensor(text, np.full(shape, number, dtype))

    def named(self, name, inputs, outs, gives, attributes=""):
        """An op such as `linalg.matmul`, whose result the caller works out."""
        text = f"linalg.{name} {attributes} ins({listed(inputs)}) outs({listed([outs])}) ->"
        return self.tensor(text, gives)

    def generic(self, sizes, inputs, outs, body=None, combiner=None):
        """Each operand comes with its indices, such as "d0, 2 * d1 + 1".

        `body` is given a `Body` and the operands' elements, those of `outs` last, and gives an
        element. With a `combiner`, that is reduced along the loops that `outs` lacks.
        """
        loops = [f"d{loop}" for loop in range(len(sizes))]
        operands, (start, written) = [*inputs, outs], outs
        builder = Body(dict(zip(loops, np.indices(sizes, sparse=True), strict=True)))
        elements = [builder.read(*operand) for operand in operands]
        term = body(builder, *elements) if body else elements[0]

        kept = [loops.index(name) for name in written.split(", ") if name]
        reduced = [loop for loop in range(len(sizes)) if loop not in kept]
        array = np.broadcast_to(term.array, sizes).transpose(kept + reduced)
        if combiner:
            terms = array.reshape(*start.array.shape, np.prod(array.shape[len(kept) :], dtype=int))
            array = reduce(combiner, terms, start.array)
            term = builder.define(f"arith.{combiner} {elements[-1].name}, {term.name} :", array)

        kinds = ["parallel" if loop in kept else "reduction" for loop in range(len(sizes))]
        text = generic_text(kinds, inputs, [outs], elements, builder.lines, [term])
        return self.tensor(text, array.copy())

    def text(self, results):
        types = ", ".join(value.type for value in results)
        head = f"func.func @main({declared(self.arguments)}) -> ({types}) {{"
        return "\n".join([head, *self.lines, f"return {listed(results)}", "}", ""])

    def check(self, results, levels=LEVELS, flags=(), source=None, tool="piton-run"):
        """Runs the program, or a `source` that was made from it, and asserts its results."""
        inputs = [value.array for value in self.arguments]
        for level in levels:
            options = [level, "--guard-pages", *flags]
            outputs = run(source or self.text(results), inputs, len(results), options, tool)
            for value, output in zip(results, outputs, strict=True):
                line = self.lines[int(value.name[2:].partition("_")[0])]
                np.testing.assert_array_equal(output, value.array, f"{level}: {line}", strict=True)

    def after(self, results, *passes):
        command = ["piton-opt", "--piton-expand-upstream", "--piton-guard-program", *passes]
        return subprocess.check_output(command, input=self.text(results), text=True)


class Body:
    """The scalar ops of a `linalg.generic`. Each value's array has an axis for each loop."""

    def __init__(self, loops):
        self.loops, self.lines, self.count = loops, [], 0

    def value(self, array):
        self.count += 1
        return Value(f"%s{self.count}", element_of(array.dtype), array)

    def define(self, text, array):
        """The result of an op whose text ends with its type."""
        value = self.value(np.asarray(array))
        self.lines.append(f"  {value.name} = {text} {value.type}")
        return value

    def read(self, tensor, indices):
        # An affine map's results are Python too.
        places = eval(f"{indices},", {}, self.loops) if indices else ()
        return self.value(np.asarray(tensor.array[places]))

    def constant(self, number, dtype):
        return self.define(f"arith.constant {literal(number, dtype)} :", np.array(number, dtype))

    def index(self, loop, dtype):
        name = f"%i{len(self.lines)}"
        self.lines.append(f"  {name} = linalg.index {loop} : index")
        array, is_float = self.loops[f"d{loop}"], np.dtype(dtype).kind == "f"
        integer = self.define(
            f"arith.index_cast {name} : index to", array.astype("i4" if is_float else dtype)
        )
        if not is_float:
            return integer
        return self.define(f"arith.sitofp {listed([integer])} to", array.astype(dtype))

    def binary(self, name, x, y):
        return self.define(f"arith.{name} {x.name}, {y.name} :", BINARY[name](x.array, y.array))


def affine_maps(rank, places):
    loops = ", ".join(f"d{loop}" for loop in range(rank))
    return ", ".join(f"affine_map<({loops}) -> ({place})>" for place in places)


def generic_text(kinds, inputs, outputs, elements, body, yielded):
    """A `linalg.generic`, up to the types of its results."""
    maps = affine_maps(len(kinds), [place for _, place in [*inputs, *outputs]])
    head = f"linalg.generic {{indexing_maps = [{maps}], iterator_types = {json.dumps(kinds)}}}"
    head += f" ins({listed([value for value, _ in inputs])})" if inputs else ""
    head += f" outs({listed([value for value, _ in outputs])}) {{"
    return "\n".join(
        [head, f"^bb0({declared(elements)}):", *body, f"  linalg.yield {listed(yielded)}", "} ->"]
    )


def listed(values):
    return f"{', '.join(one.name for one in values)} : {', '.join(one.type for one in values)}"


def declared(values):
    return ", ".join(f"{one.name}: {one.type}" for one in values)

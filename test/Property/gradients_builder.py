"""Writes `nd` programs from Python calls: `nd.NAME(operands, to=shape, attribute=value)`."""

import itertools
from dataclasses import dataclass
from functools import partial

import numpy as np

ELEMENTS = {"float64": "f64", "int64": "i64", "bool": "i1"}


@dataclass(frozen=True)
class Value:
    name: str
    type: str
    # None stands for a size that changes as the program runs.
    shape: tuple = ()
    element: str = "f64"


@dataclass(frozen=True)
class Variable:
    name: str
    shape: tuple


def shape_of(text):
    """Reads "2x?"; a scalar is "-"."""
    sizes = [] if text == "-" else text.split("x")
    return tuple(None if size == "?" else int(size) for size in sizes)


def sizes_text(shape):
    return "".join("?x" if size is None else f"{size}x" for size in shape)


def attribute_text(value):
    if isinstance(value, Variable):
        return value.name
    if isinstance(value, list):
        if isinstance(value[0], Variable):
            return f"[{', '.join(variable.name for variable in value)}]"
        return f"array<i64: {', '.join(map(str, value))}>"
    if isinstance(value, str):
        return f'"{value}"'
    return f"{value} : f32" if isinstance(value, float) else str(value).lower()


class Builder:
    """`hidden` is the share of sizes that are written `?`, and of constants that become inputs."""

    def __init__(self, rng, hidden):
        self.rng, self.hidden = rng, hidden
        self.numbers = itertools.count()
        self.lines, self.variables, self.arguments, self.inputs = [], [], [], []
        self.used = set()

    def __getattr__(self, name):
        return partial(self.op, name)

    def fresh(self, type, shape=(), element="f64"):
        return Value(f"%v{next(self.numbers)}", type, shape, element)

    def like(self, value):
        return self.fresh(value.type, value.shape, value.element)

    def tensor(self, shape, element="f64", is_static=False):
        shown = [None if not is_static and self.rng.random() < self.hidden else n for n in shape]
        return self.fresh(f"tensor<{sizes_text(shown)}{element}>", tuple(shape), element)

    def result(self, text):
        """Reads "2x3", "2x3:i64", "ragged" or "sparse 2x3"."""
        if text == "ragged":
            return self.fresh("!nd.ragged<f64>")
        if text.startswith("sparse "):
            shape = [None if self.hidden else size for size in shape_of(text.split()[1])]
            return self.fresh(f"!nd.sparse<{sizes_text(shape)}f64>")
        sizes, _, element = text.partition(":")
        return self.tensor(shape_of(sizes), element or "f64")

    def argument(self, array, is_static=False):
        self.inputs.append(array)
        self.arguments.append(self.tensor(array.shape, ELEMENTS[array.dtype.name], is_static))
        return self.arguments[-1]

    def variable(self, shape):
        name = f"@w{next(self.numbers)}"
        self.variables.append(f"nd.variable {name} = dense<0.0> : tensor<{sizes_text(shape)}f64>")
        return Variable(name, shape)

    def value(self, operand):
        """Python numbers and lists serve as constants."""
        if isinstance(operand, Value):
            return operand
        array = np.array(operand)
        if self.rng.random() < self.hidden:
            return self.argument(array, is_static=True)
        value = self.tensor(array.shape, ELEMENTS[array.dtype.name], is_static=True)
        text = str(array.tolist()).lower()
        self.lines.append(f"{value.name} = arith.constant dense<{text}> : {value.type}")
        return value

    def emit(self, name, operands, results, regions=(), **attributes):
        self.used.add(name)
        text = ", ".join(result.name for result in results) + " = " if results else ""
        text += f"nd.{name} {', '.join(operand.name for operand in operands)}"
        if regions:
            text += f" ({', '.join(regions)})"
        if attributes:
            pairs = (f"{key} = {attribute_text(value)}" for key, value in attributes.items())
            text += f" {{{', '.join(pairs)}}}"
        before, after = (", ".join(x.type for x in values) for values in (operands, results))
        self.lines.append(f"{text} : ({before}) -> ({after})")
        return results[0] if len(results) == 1 else results

    def op(self, name, *operands, to=None, **attributes):
        """`to` gives the results, split by commas; by default the operands broadcast to one."""
        operands = [self.value(operand) for operand in operands]
        if to is not None:
            results = [self.result(text) for text in to.split(", ")]
        else:
            shapes = [operand.shape for operand in operands]
            shape = shapes[0] if None in shapes[0] else np.broadcast_shapes(*shapes)
            is_test = name in ("less", "greater")
            results = [self.tensor(shape, "i1" if is_test else operands[-1].element)]
        return self.emit(name, operands, results, **attributes)

    def fit(self, value, model):
        return (
            value
            if value.type == model.type
            else self.emit("identity", [value], [self.like(model)])
        )

    def region(self, body, arguments=(), models=None):
        """Gives the text and what is yielded, which takes the types of `models`."""
        outer, self.lines = self.lines, []
        yielded = [self.value(value) for value in several(body(*arguments))]
        if models:
            yielded = [self.fit(*pair) for pair in zip(yielded, models, strict=True)]
        lines, self.lines = self.lines, outer
        if arguments:
            lines.insert(0, f"^bb0({declarations(arguments)}):")
        return "\n".join(["{", *lines, f"nd.yield {uses(yielded)}", "}"]), yielded

    def branch(self, name, operands, *bodies):
        operands = [self.value(operand) for operand in operands]
        first, models = self.region(bodies[0])
        rest = [self.region(body, models=models)[0] for body in bodies[1:]]
        return self.emit(name, operands, [*map(self.like, models)], [first, *rest])

    def while_loop(self, initial, condition, body, **attributes):
        initial = [self.value(value) for value in initial]
        test, _ = self.region(condition, [*map(self.like, initial)])
        step, _ = self.region(body, [*map(self.like, initial)], initial)
        results = [*map(self.like, initial)]
        return self.emit("while_loop", initial, results, [test, step], **attributes)

    def count(self, steps, initial, body):
        """A `while_loop` whose body takes the step's number first."""
        _, *last = self.while_loop(
            [0, *initial],
            lambda i, *_: self.less(i, steps),
            lambda i, *now: [self.add(i, 1), *several(body(i, *now))],
        )
        return last

    def slice_of(self, x):
        element = x.type.removeprefix("tensor<").split("x", 1)[1]
        return self.fresh(f"tensor<{element}", x.shape[1:], x.element)

    def stack_of(self, x, elems):
        return self.tensor((elems[0].shape[0], *x.shape), x.element)

    def fold(self, name, elems, initial, body, **attributes):
        slices = [*map(self.slice_of, elems)]
        state = [*map(self.like, initial or slices)]
        text, _ = self.region(body, [*state, *slices], state)
        results = [self.stack_of(x, elems) if name == "scan" else self.like(x) for x in state]
        operands = [*elems, *initial]
        return self.emit(name, operands, results, [text], num_elems=len(elems), **attributes)

    def map_fn(self, elems, body):
        text, yielded = self.region(body, [*map(self.slice_of, elems)])
        return self.emit("map_fn", elems, [self.stack_of(x, elems) for x in yielded], [text])

    def map_values(self, name, x, body):
        text, _ = self.region(body, [self.result("?")], [self.result("?")])
        return self.emit(name, [x], [self.like(x)], [text])

    def read(self, variable):
        return self.emit("read", [], [self.tensor(variable.shape)], variable=variable)

    def joined(self, values):
        """All the elements of several tensors, as one."""
        values = several(values)
        if len(values) == 1:
            return values[0]
        sizes = [int(np.prod(x.shape)) for x in values]
        flat = [self.reshape(x, [-1], to=str(n)) for x, n in zip(values, sizes, strict=True)]
        return self.concat(*flat, axis=0, to=str(sum(sizes)))

    def differentiate(self, function, sources, make_seed=None):
        """Gives `function(*sources)` and its gradients. Variables come last among the sources."""
        tensors = [source for source in sources if isinstance(source, Value)]

        def record():
            self.emit("watch", tensors, [])
            return function(*sources)

        text, (yielded,) = self.region(record)
        tape, y = self.emit("tape", [], [self.fresh("!nd.tape"), self.like(yielded)], [text])
        operands, attributes = [tape, y, *tensors], {}
        if make_seed:
            operands.append(make_seed(y.shape))
            attributes["output_gradient"] = True
        if sources[len(tensors) :]:
            attributes["variables"] = list(sources[len(tensors) :])
        results = [self.tensor(source.shape) for source in sources]
        return y, several(self.emit("gradient", operands, results, **attributes))

    def module(self, results):
        types = ", ".join(result.type for result in results)
        head = f"func.func @main({declarations(self.arguments)}) -> ({types}) {{"
        return "\n".join([*self.variables, head, *self.lines, f"return {uses(results)}", "}"])


def several(values):
    return list(values) if isinstance(values, list | tuple) else [values]


def declarations(values):
    return ", ".join(f"{value.name}: {value.type}" for value in values)


def uses(values):
    return f"{', '.join(x.name for x in values)} : {', '.join(x.type for x in values)}"

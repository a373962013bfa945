"""Writes graphs as MLIR."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from .._mlir import (
    declared,
    module_with_kernels,
    names_of,
    quoted,
    spelled,
    symbol_for,
    typed,
    types_of,
)
from .._places import Place
from ._dtypes import DType
from ._graph import Graph, Region
from ._tensor import Tensor
from ._types import TensorType

# Each op's location is a line of this file, so the text does not depend on where it was recorded.
SITE_FILE = "<op>"


class Value(NamedTuple):
    name: str
    # A `TensorType`, or the text of a ragged or a sparse type.
    type: Any


class Site(NamedTuple):
    """A node of the outermost graph; and for an op in a region of that node, its own place."""

    position: int
    place: Place | None


def result_list(types: Sequence[str]) -> str:
    return types[0] if len(types) == 1 else f"({', '.join(types)})"


def literal(item: Any, dtype: DType) -> str:
    if isinstance(item, list):
        return f"[{', '.join(literal(one, dtype) for one in item)}]"
    if isinstance(item, bytes):
        return quoted(item)
    if isinstance(item, complex):
        return f"({literal(item.real, dtype.real_dtype)}, {literal(item.imag, dtype.real_dtype)})"
    return str(item).lower() if dtype.is_bool else spelled(item, dtype.element)


class Writer:
    def __init__(self, has_locations: bool = True) -> None:
        self.has_locations = has_locations
        self.lines: list[str] = []
        self.count = 0
        self.sites: list[Site] = []
        # The number of the current op's site, from 1, and how many graphs are being written.
        self.site = self.depth = 0
        # Whether the ops have run before, and are written again only for their gradient.
        self.is_repeating = False
        self.callbacks: dict[str, Callable[..., Any]] = {}
        # The symbol of each `piton.lt` kernel, and its options.
        self.kernels: dict[Any, tuple[str, Any]] = {}

    def new_value(self, type: str) -> Value:
        self.count += 1
        return Value(f"%{self.count - 1}", type)

    def constant(self, x: Tensor) -> Value:
        made = self.new_value(x._type)
        contents = literal(x._array.tolist(), x.dtype) if x._array.size else ""
        self.lines.append(f"{made.name} = arith.constant dense<{contents}> : {made.type}")
        return made

    def op(
        self,
        name: str,
        operands: Sequence[Value],
        types: Sequence[str],
        attributes: str = "",
        regions: Sequence[list[str]] = (),
    ) -> list[Value]:
        results = [self.new_value(type) for type in types]
        line = (
            f"{names_of(results)}{' = ' if results else ''}nd.{name} {names_of(operands)}".rstrip()
        )
        for position, region in enumerate(regions):
            self.lines += ["}, {" if position else f"{line} ({{", *region]
            line = "})"
        location = f' loc("{SITE_FILE}":{self.site}:1)' if self.has_locations and self.site else ""
        signature = f"({types_of(operands)}) -> {result_list(types)}"
        self.lines.append(f"{line}{attributes and f' {{{attributes}}}'} : {signature}{location}")
        return results

    def converted(self, value: Value, type: str) -> Value:
        """The same tensor with more or fewer static sizes."""
        return value if value.type == type else self.op("identity", [value], [type])[0]

    def block(
        self, types: Sequence[str], body: Callable[[list[Value]], Sequence[Value]]
    ) -> list[str]:
        """The lines of a region, which yields what `body` gives for its arguments."""
        outer, self.lines = self.lines, []
        arguments = [self.new_value(type) for type in types]
        yielded = body(arguments)
        lines = [f"  {line}" for line in [*self.lines, f"nd.yield{typed(yielded)}"]]
        self.lines = outer
        return [f"^bb0({declared(arguments)}):", *lines] if arguments else lines

    def graph(
        self,
        graph: Graph,
        given: Mapping[int, Value],
        outputs: Sequence[int],
        types: Sequence[TensorType],
    ) -> list[Value]:
        """Write the nodes that are needed. `types` has one for each of the graph's values."""
        values = {index: self.converted(value, types[index]) for index, value in given.items()}
        outer = self.site
        self.depth += 1
        for position in graph.needed_nodes(outputs, with_effects=not self.is_repeating):
            operator, operands, first, end = graph.nodes[position]
            is_nested = self.depth > 1
            top = self.sites[outer - 1].position if is_nested else position
            self.sites.append(Site(top, graph.places[position] if is_nested else None))
            self.site = len(self.sites)
            results = operator.write(self, [values[index] for index in operands], types[first:end])
            for index, result in enumerate(results, first):
                values[index] = self.converted(result, types[index])
        self.depth -= 1
        self.site = outer
        return [values[index] for index in outputs]

    def region(
        self, region: Region, arguments: Sequence[Value], inputs: Sequence[Value]
    ) -> list[Value]:
        given = dict(zip([*region.parameters, *region.inputs], [*arguments, *inputs], strict=True))
        return self.graph(region, given, region.outputs, region.types)

    def module(self, name: str, parameters: Sequence[Value], results: Sequence[Value]) -> str:
        """The whole text. Its last function has the lines that have been written."""
        gives = f" -> {result_list([one.type for one in results])}" if results else ""
        body = [f"  {line}" for line in [*self.lines, f"return{typed(results)}"]]
        function = [f"func.func {symbol_for(name)}({declared(parameters)}){gives} {{", *body, "}"]
        if not self.kernels:
            return "\n".join([*function, ""])
        aliases, kernels = [], []
        for program, (kernel, _) in self.kernels.items():
            definitions, lines = program.as_function(kernel, self.has_locations, is_private=True)
            aliases += definitions
            kernels += lines
        return module_with_kernels(aliases, [*kernels, *(f"  {line}" for line in function)])

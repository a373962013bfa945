"""Finds the program for a graph that was recorded eagerly.

A program is first compiled for the very sizes and indices at hand, which makes the best code. If
the same ops then come with other ones, it is compiled again with parameters and `?` for those that
have changed. So a loop over `x[i]`, or over a tensor that grows, compiles only a few times.
"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from ._graph import Graph
from ._programs import Program
from ._tensor import Known
from ._types import TensorType, common_type

# So many sets of sizes each get a program of their own.
MOST_STATIC_VARIANTS = 3
MOST_GRAPHS = 512
Kept = TypeVar("Kept")


@dataclass
class Variant:
    """It has a type for each value, and for each input its elements or `None` for any."""

    types: Sequence[TensorType]
    constants: Sequence[Known | None]
    program: Program

    def covers(self, types: Sequence[TensorType], constants: Sequence[Known | None]) -> bool:
        return all(
            own in (None, given) for own, given in zip(self.constants, constants, strict=True)
        ) and (self.types == types or all(map(TensorType.covers, self.types, types)))


# By the ops, the outputs, and all types and constants; and by the same without sizes and constants.
EXACT: dict[Hashable, Program] = {}
FAMILIES: dict[Hashable, list[Variant]] = {}


def remember(table: dict[Hashable, Kept], key: Hashable, value: Kept) -> Kept:
    for oldest in list(table)[:-MOST_GRAPHS]:
        table.pop(oldest, None)
    table[key] = value
    return value


def generalized(
    family: Sequence[Variant], types: Sequence[TensorType], constants: Sequence[Known | None]
) -> tuple[Sequence[TensorType], Sequence[Known | None]]:
    """What the next program of a family is compiled for."""
    merged = [one for one in family if all(map(TensorType.covers, one.types, types))]
    if merged:
        types = merged[-1].types
    elif len({one.types for one in family}) >= MOST_STATIC_VARIANTS:
        merged = list(family)
        columns = zip(types, *(one.types for one in family), strict=True)
        types = tuple(common_type(column) or column[0] for column in columns)
    return types, tuple(
        known if all(one.constants[position] == known for one in merged) else None
        for position, known in enumerate(constants)
    )


def program_for(graph: Graph, outputs: tuple[int, ...]) -> Program:
    nodes, types = tuple(graph.nodes), tuple(graph.types)
    constants = tuple([x._known for x in graph.inputs.values()])
    key = nodes, outputs, types, constants
    if program := EXACT.get(key):
        return program

    outline = nodes, outputs, tuple([type.outline for type in types])
    family = FAMILIES.get(outline) or remember(FAMILIES, outline, [])
    for variant in family:
        if variant.covers(types, constants):
            return variant.program
    wider, fixed = generalized(family, types, constants)
    parameters = [index for index, known in zip(graph.inputs, fixed, strict=True) if known is None]
    program = Program(graph, parameters, outputs, wider)
    family.append(Variant(wider, fixed, program))
    return remember(EXACT, key, program)

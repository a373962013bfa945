"""A trace holds only for some sizes. This makes an exported program refuse the others."""

# mypy: disable-error-code="import-not-found"

import operator
from typing import Any

import torch
from torch.export import ExportedProgram
from torch.fx import Graph, Node

from ._graphs import add_call

aten = torch.ops.aten


def apply(graph: Graph, origin: Node, function: Any, *operands: Any) -> Node:
    values = [one.meta["val"] if isinstance(one, Node) else one for one in operands]
    return add_call(graph, origin, function(*values), function, *operands)


def evaluate(graph: Graph, origin: Node, formula: Any, known: dict[Any, Node]) -> Node | int | None:
    """Give a polynomial's value from known sizes, or None for any other formula."""
    if formula.is_Integer:
        return int(formula)
    if formula in known or not (formula.is_Add or formula.is_Mul):
        return known.get(formula)
    total, *terms = (evaluate(graph, origin, term, known) for term in formula.args)
    if None in (total, *terms):
        return None
    for term in terms:
        total = apply(graph, origin, operator.add if formula.is_Add else operator.mul, term, total)
    return total


def check_sizes(program: ExportedProgram) -> None:
    graph = program.graph
    axes = [
        (node, axis, size)
        for node in graph.find_nodes(op="placeholder")
        for axis, size in enumerate(getattr(node.meta["val"], "shape", ()))
        if isinstance(size, torch.SymInt)
    ]
    known: dict[Any, Node] = {}

    def require(size: Node, relation: Any, other: Node | int, rule: str) -> None:
        holds = apply(graph, size, relation, size, other)
        message = f"axis {size.args[1]} of '{size.args[0]}' must be {rule}"
        add_call(graph, size, None, aten._assert_scalar.default, holds, message)

    with graph.inserting_before(next(node for node in graph.nodes if node.op != "placeholder")):
        for node, axis, traced in sorted(axes, key=lambda one: not one[2].node.expr.is_Symbol):
            size = add_call(graph, node, traced, aten.sym_size.int, node, axis)
            formula = traced.node.expr
            if other := known.get(formula):
                name = f"axis {other.args[1]} of '{other.args[0]}'"
                require(size, operator.eq, other, f"as long as {name}")
            elif (value := evaluate(graph, node, formula, known)) is not None:
                rule = f"{value} long" if isinstance(value, int) else "in step with the other sizes"
                require(size, operator.eq, value, rule)
            elif limits := program.range_constraints.get(formula):
                # PyTorch traces as if every size were 2 or more, and lets 0 and 1 pass.
                if (least := int(limits.lower)) > 2:
                    require(size, operator.ge, least, f"{least} or longer")
                if limits.upper.is_Integer:
                    require(size, operator.le, int(limits.upper), f"{limits.upper} or shorter")
            known.setdefault(formula, size)

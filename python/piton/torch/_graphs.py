"""Edits of a graph of ATen ops that both `torch.compile` and `export` need."""

# mypy: disable-error-code="import-not-found"

import operator
from typing import Any

import torch
from torch.fx import Graph, GraphModule, Node

aten = torch.ops.aten


def is_scalar(node: Node) -> bool:
    kinds = (torch.SymInt, torch.SymFloat, torch.SymBool, int, float)
    return isinstance(node.meta.get("val"), kinds)


def add_call(
    graph: Graph, origin: Node, value: Any, target: Any, *args: Any, **kwargs: Any
) -> Node:
    """Add a node that gives `value` when traced, at the origin's line."""
    node = graph.call_function(target, args, kwargs)
    node.meta.update({key: origin.meta.get(key) for key in ("stack_trace", "original_aten")})
    node.meta["val"] = value
    return node


def as_tensor(graph: Graph, node: Node) -> Node:
    """A program's results are tensors, so a number becomes one of rank 0."""
    if not is_scalar(node):
        return node
    value = node.meta["val"]
    dtype = torch.int64 if isinstance(value, torch.SymInt | int) else torch.float64
    dtype = torch.bool if isinstance(value, torch.SymBool | bool) else dtype
    with torch._subclasses.FakeTensorMode():
        traced = torch.empty((), dtype=dtype)
    return add_call(graph, node, traced, aten.scalar_tensor.default, node, dtype=dtype)


def memory_order(traced: torch.Tensor) -> list[int]:
    """The axes, from the longest stride to the shortest."""
    strides = [getattr(getattr(one, "node", None), "hint", one) or 0 for one in traced.stride()]
    return sorted(range(traced.dim()), key=lambda axis: -strides[axis])


def attribute(module: GraphModule, node: Node) -> Any:
    return operator.attrgetter(node.target)(module)


def drop_decided_checks(graph: Graph) -> None:
    """Types are fixed by the trace, and torch-mlir cannot lower every form of their checks."""
    for node in graph.find_nodes(op="call_function", target=aten._assert_tensor_metadata.default):
        graph.erase_node(node)

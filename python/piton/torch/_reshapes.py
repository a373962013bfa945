"""Reshapes of tensors whose sizes vary.

torch-mlir sees only a `?` for each, and may guess wrongly which axes merge. PyTorch has formulas.
"""

# mypy: disable-error-code="import-not-found"

import math
from itertools import pairwise
from typing import Any

import torch
from torch.fx import Graph, Node
from torch_mlir import ir

from ._builtin import builtin_type, emit, to_builtin
from ._graphs import add_call

RESHAPES = ("torch.aten.view", "torch.aten._unsafe_view", "torch.aten.reshape")
Groups = list[list[int]]


def formula(size: Any) -> Any:
    """Comparing formulas, unlike sizes, adds no condition to the trace."""
    return size.node.expr if isinstance(size, torch.SymInt) else size


def is_only_reshape(old: Any, new: Any) -> bool:
    """Whether two views of one memory have the same elements in the same order."""

    def runs(view: Any) -> list[tuple[Any, Any]]:
        found: list[tuple[Any, Any]] = []
        for size, stride in zip(map(formula, view.shape), map(formula, view.stride()), strict=True):
            if found and size != 1 and found[-1][1] == size * stride:
                found[-1] = found[-1][0] * size, stride
            elif size != 1:
                found.append((size, stride))
        return found

    return formula(old.storage_offset()) == formula(new.storage_offset()) and runs(old) == runs(new)


def simplify_strided_views(graph: Graph) -> None:
    """torch-mlir takes `as_strided` only with fixed sizes, and makes a gather of it."""
    for node in graph.find_nodes(op="call_function", target=torch.ops.aten.as_strided.default):
        x, sizes = node.args[:2]
        if is_only_reshape(x.meta["val"], node.meta["val"]):
            with graph.inserting_before(node):
                view = add_call(
                    graph, node, node.meta["val"], torch.ops.aten.view.default, x, sizes
                )
            node.replace_all_uses_with(view)
            graph.erase_node(node)


def shapes(node: Node) -> list[list[Any]]:
    return [list(one.meta["val"].shape) for one in (node.args[0], node)]


def changes_varying_sizes(node: Node) -> bool:
    old, new = shapes(node)
    return bool(old and new) and any(isinstance(size, torch.SymInt) for size in old + new)


def match_axes(old: list[Any], new: list[Any]) -> tuple[Groups, Groups]:
    """Cut both shapes into as many runs of axes as possible, which pair up with equal products."""
    old, new = [*map(formula, old)], [*map(formula, new)]
    cuts = [(0, 0)]
    for i in range(1, 0 if 0 in old else len(old)):
        for j in range(cuts[-1][1] + 1, len(new)):
            if math.prod(old[:i]) == math.prod(new[:j]):
                cuts.append((i, j))
                break
    runs = list(pairwise([*cuts, (len(old), len(new))]))
    return [[*range(a[0], b[0])] for a, b in runs], [[*range(a[1], b[1])] for a, b in runs]


def merged(type: Any, groups: Groups) -> Any:
    sizes = [
        ir.ShapedType.get_dynamic_size()
        if any(map(type.is_dynamic_dim, group))
        else math.prod(type.shape[axis] for axis in group)
        for group in groups
    ]
    return ir.RankedTensorType.get(sizes, type.element_type)


def lower_reshape(op: Any, node: Node) -> Any:
    """Merge each run of the old axes, and split it into the new ones."""
    old, new = match_axes(*shapes(node))
    x, type = to_builtin(op.operands[0]), builtin_type(op.result)
    if len(old) < x.type.rank:
        x = emit("tensor.collapse_shape", [x], merged(x.type, old), reassociation=str(old))
    x = emit("tensor.cast", [x], merged(type, new))
    if len(new) == type.rank:
        return x

    def given(axis: int) -> Any:
        size = emit("torch_c.to_i64", [op.operands[1].owner.operands[axis]], "i64")
        return emit("arith.index_cast", [size], "index")

    sizes = []
    for number, group in enumerate(new):
        for axis in filter(type.is_dynamic_dim, group):
            if len(group) > 1 and node.args[1][axis] != -1:
                sizes.append(given(axis))
                continue
            position = emit("arith.constant", [], "index", value=f"{number} : index")
            size = emit("tensor.dim", [x, position], "index")
            for other in group:
                size = size if other == axis else emit("arith.divsi", [size, given(other)], "index")
            sizes.append(size)
    static = f"array<i64: {', '.join(map(str, type.shape))}>"
    return emit(
        "tensor.expand_shape", [x, *sizes], type, reassociation=str(new), static_output_shape=static
    )

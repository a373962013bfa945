"""Holds uint8 in int16, since torch-mlir takes it for signed in many ops."""

# mypy: disable-error-code="import-not-found"

from typing import Any

import torch
from torch.fx import Graph
from torch.fx.node import map_aggregate
from torch.utils._pytree import tree_map_only

from ._graphs import add_call

aten = torch.ops.aten


def widen_type(argument: Any) -> Any:
    return torch.int16 if argument is torch.uint8 else argument


def widen_value(traced: Any) -> Any:
    return traced.to(torch.int16) if traced.dtype == torch.uint8 else traced


def widen_unsigned(graph: Graph) -> None:
    for node in list(graph.nodes):
        traced = node.meta.get("val")
        if traced is None:
            continue
        # The importer would prefer this record of the old type.
        if getattr(traced, "dtype", None) == torch.uint8:
            node.meta.pop("tensor_meta", None)
        node.meta["val"] = tree_map_only(torch.Tensor, widen_value, traced)
        node.args, node.kwargs = map_aggregate((node.args, node.kwargs), widen_type)
        if node.op == "call_function" and getattr(traced, "dtype", None) == torch.uint8:
            with graph.inserting_after(node):
                byte = add_call(graph, node, node.meta["val"], aten.bitwise_and.Scalar, node, 255)
            node.replace_all_uses_with(byte)
            byte.update_arg(0, node)

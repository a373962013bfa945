"""Ops that pass through torch-mlir as `nd` ops, since `linalg` cannot express them."""

# mypy: disable-error-code="import-not-found"

from typing import Any

import torch
from torch.fx import Node

from ._builtin import builtin_type, emit, to_builtin

LIBRARY = torch.library.Library("piton", "DEF")
LIBRARY.define("cumsum(Tensor x, int axis) -> Tensor")
LIBRARY.define("argsort(Tensor x, int axis, bool descending) -> Tensor")
LIBRARY.define("scatter_nd(Tensor indices, Tensor updates, Tensor like) -> Tensor")

torch.library.register_fake("piton::cumsum", lambda x, axis: x.new_empty(x.shape))
torch.library.register_fake(
    "piton::argsort", lambda x, axis, descending: x.new_empty(x.shape, dtype=torch.int64)
)
torch.library.register_fake(
    "piton::scatter_nd", lambda indices, updates, like: updates.new_empty(like.shape)
)


def is_primitive(node: Node) -> bool:
    return getattr(node.target, "namespace", None) == "piton"


def lower_primitive(op: Any, node: Node) -> Any:
    """Give the `nd` op for what torch-mlir imported from the node."""
    operands = [
        to_builtin(value)
        for value, argument in zip(op.operands, node.args, strict=True)
        if isinstance(argument, Node)
    ]
    type = builtin_type(op.result)
    if node.target is torch.ops.piton.cumsum.default:
        return emit("nd.cumsum", operands, type, axis=str(node.args[1]))
    if node.target is torch.ops.piton.argsort.default:
        direction = '"DESCENDING"' if node.args[2] else '"ASCENDING"'
        return emit("nd.argsort", operands, type, axis=str(node.args[1]), direction=direction)
    sizes = emit("nd.shape", operands[2:], "tensor<1xi64>")
    return emit("nd.scatter_nd", [*operands[:2], sizes], type)

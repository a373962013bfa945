"""Python's arithmetic on sizes, as the ATen ops that torch-mlir lowers."""

# mypy: disable-error-code="import-not-found"

import math
import operator

import torch
from torch.fx import Graph, Node

from ._graphs import as_tensor

aten, prim = torch.ops.aten, torch.ops.prim

# By the function and the types of its operands. torch-mlir knows most of the others itself.
OPS = {
    (operator.and_, bool, bool): aten.__and__.bool,
    (operator.or_, bool, bool): aten.__or__.bool,
    (torch.sym_max, int, int): prim.max.int,
    (torch.sym_min, int, int): prim.min.int,
    (operator.mod, int, int): aten.remainder.int,
    (torch.sym_float, int): aten.Float.Scalar,
    (math.trunc, float): aten.Int.float,
    (math.ceil, float): aten.ceil.float,
}
OPPOSITES = {operator.eq: operator.ne, operator.lt: operator.ge, operator.gt: operator.le}
OPPOSITES |= {second: first for first, second in OPPOSITES.items()}


def python_type(argument: object) -> type:
    value = argument.meta.get("val") if isinstance(argument, Node) else argument
    kinds = {torch.SymInt: int, torch.SymFloat: float, torch.SymBool: bool}
    return kinds.get(type(value), type(value))


def wrap_numbers(graph: Graph, node: Node) -> None:
    """PyTorch lets a size stand for a tensor operand."""
    for position, argument in enumerate(node.args):
        wanted = node.target._schema.arguments[position].type
        if isinstance(wanted, torch.TensorType) and isinstance(argument, Node):
            with graph.inserting_before(node):
                node.update_arg(position, as_tensor(graph, argument))


def spell_scalar_ops(graph: Graph) -> None:
    for node in graph.nodes:
        # PyTorch adds this for a quotient of sizes, after it has applied the decompositions.
        if node.target is aten.true_divide.Tensor:
            node.target = aten.div.Tensor
        if isinstance(node.target, torch._ops.OpOverload):
            wrap_numbers(graph, node)
        if op := OPS.get((node.target, *map(python_type, node.args))):
            node.target = op
        elif node.target is torch.sym_not and (op := OPPOSITES.get(node.args[0].target)):
            node.target, node.args = op, node.args[0].args

"""What ragged and sparse tensors share. A graph holds only their dense parts."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from ._dtypes import int64
from ._graph import Result
from ._inference import infer
from ._operators import Operator, Primitive
from ._recording import add, is_tracing
from ._shapes import TensorShape
from ._tensor import Tensor
from ._types import TensorType, parse_type, tensor_type
from ._writer import Value, Writer

# The op that puts each kind together, and those that take it apart.
JOINS = {"ragged": "ragged_from_row_splits", "sparse": "sparse_from_parts"}
PARTS = {
    "ragged": ("ragged_values", "ragged_row_splits"),
    "sparse": ("sparse_indices", "sparse_values", "sparse_shape"),
}


class Composite:
    values: Tensor

    @property
    def shape(self) -> TensorShape:
        raise NotImplementedError

    def with_values(self, new_values: Any) -> Any:
        raise NotImplementedError

    def _dense_shape(self) -> Tensor:
        raise NotImplementedError

    def _size(self) -> Tensor:
        raise NotImplementedError

    def _parts(self) -> list[Tensor]:
        raise NotImplementedError

    def _traced_parts(self) -> list[Result]:
        """What a `function` may rely on. That is never the number of values."""
        raise NotImplementedError

    @classmethod
    def _from_parts(cls, parts: Sequence[Tensor]) -> Any:
        """They are known to be valid."""
        raise NotImplementedError

    def _type_text(self) -> str:
        raise NotImplementedError

    def _map_elements(self, name: str, function: Callable[[Tensor], Tensor]) -> Any:
        """Apply the element-wise op of this name."""
        raise NotImplementedError

    def _elements_for(self, other: Any) -> Any:
        """Give what an operand has at the places of its own values."""
        raise NotImplementedError

    def _reduce(self, name: str, axes: tuple[int, ...] | None, keepdims: bool) -> Any:
        raise TypeError(f"{name} takes no {type(self).__name__}; use sparse.reduce_sum")


def kind_of(type: str) -> str:
    return type[len("!nd.") : type.index("<")]


def part_types(type: str) -> list[TensorType]:
    whole = parse_type(type)
    values, rank = tensor_type(whole.dtype, (None,)), len(whole.sizes)
    if kind_of(type) == "ragged":
        return [values, tensor_type(int64, (None,))]
    return [tensor_type(int64, (None, rank)), values, tensor_type(int64, (rank,))]


class OnParts(Operator):
    """An op with a ragged or a sparse operand or result. `None` is the type of a dense one."""

    def __init__(self, op: Primitive, operands: tuple[str | None, ...], result: str | None) -> None:
        self.op, self.operands, self.result = op, operands, result

    def write(
        self, out: Writer, operands: Sequence[Value], types: Sequence[TensorType]
    ) -> list[Value]:
        given, wholes = iter(operands), []
        for type in self.operands:
            if type is None:
                wholes.append(next(given))
            else:
                parts = [next(given) for _ in PARTS[kind_of(type)]]
                wholes += out.op(JOINS[kind_of(type)], parts, [type])
        if self.result is None:
            return self.op.write(out, wholes, types)
        whole = out.op(self.op.name, wholes, [self.result], self.op.attributes)
        pairs = zip(PARTS[kind_of(self.result)], types, strict=True)
        return [out.op(name, whole, [type])[0] for name, type in pairs]


on_parts = lru_cache(1024)(OnParts)


def written(type: str) -> str:
    """Eagerly the sizes are left open, so that one program serves a loop that changes them."""
    return type if is_tracing() else re.sub(r"(?<=[<x])\d+(?=x)", "?", type)


def record_on_parts(op: Primitive, *operands: Composite | Tensor) -> list[Tensor]:
    """Give the one result of an op, or its parts."""
    wholes = tuple(written(x._type_text()) if isinstance(x, Composite) else None for x in operands)
    descriptions: list[Any] = [
        x._type_text() if isinstance(x, Composite) else (x._type, x._known) if x._known else x._type
        for x in operands
    ]
    ((type, _),) = infer(op, *descriptions)
    is_dense = isinstance(type, TensorType)
    parts = [part for x in operands for part in (x._parts() if isinstance(x, Composite) else [x])]
    results = [(one, None) for one in ([type] if is_dense else part_types(type))]
    return add(on_parts(op, wholes, None if is_dense else written(type)), parts, results)

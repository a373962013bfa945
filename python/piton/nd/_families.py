"""What the generated ops call."""

from typing import Any

from . import _composite
from ._convert import to_int, to_ints, to_pair, to_tensor, with_known_elements
from ._dtypes import as_dtype, int8
from ._operators import Primitive, primitive
from ._recording import record
from ._tensor import Tensor


def unary(operator: Primitive, x: Any) -> Any:
    if type(x) is not Tensor and isinstance(x, _composite.Composite):
        return x._map_elements(operator.name, lambda values: record(operator, values))
    return record(operator, to_tensor(x))


def binary(operator: Primitive, x: Any, y: Any) -> Any:
    if isinstance(x, _composite.Composite) or isinstance(y, _composite.Composite):
        model = x if isinstance(x, _composite.Composite) else y
        first, second = model._elements_for(x), model._elements_for(y)
        return model._map_elements(operator.name, lambda _: binary(operator, first, second))
    first, second = to_pair(x, y)
    if first._known is not None and first.dtype.is_integer:
        second = with_known_elements(second)
    return record(operator, first, second)


def reduction(name: str, x: Any, axis: Any, keepdims: Any) -> Any:
    if isinstance(x, _composite.Composite):
        return x._reduce(name, to_ints(axis), bool(keepdims))
    return record(
        primitive(name, axis=to_ints(axis), keepdims=bool(keepdims) or None), to_tensor(x)
    )


def winner(name: str, x: Any, axis: Any, output_type: Any) -> Tensor:
    operator = primitive(name, as_dtype(output_type), axis=0 if axis is None else to_int(axis))
    x = to_tensor(x)
    return record(operator, record(primitive("cast", int8), x) if x.dtype.is_bool else x)

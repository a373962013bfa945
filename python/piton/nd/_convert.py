"""Makes tensors of whatever an op is given."""

import math
from operator import index
from typing import Any

import numpy as np

from . import _dtypes as dtypes
from ._dtypes import DType
from ._literals import SEQUENCES, contents_for
from ._operators import Primitive, primitive
from ._recording import STATE, can_look, record, twin
from ._tensor import Dense, Operators, Tensor, computed
from ._types import tensor_type
from .errors import DTypeError

# A literal of up to so many elements is a constant in the program of a `function`.
MOST_KNOWN = 64
# Ops of more tensors are made of ops of so many, which compile only once.
MOST_OPERANDS = 16
FLOAT_SCALARS = {dtype: tensor_type(dtype, ()) for dtype in (dtypes.float32, dtypes.float64)}
FLOAT32_MAX = float(np.finfo(np.float32).max)


def with_known_elements(x: Tensor) -> Tensor:
    """Let the compiler see the elements of a small tensor that has them."""
    if x._known is not None or x._owner is not None or x._array.size > MOST_KNOWN:
        return x
    return computed(x._type, x._array, tuple(x._array.ravel().tolist()))


def with_open_elements(x: Tensor) -> Tensor:
    """Let the compiler follow each size in a traced shape, also where it knows none of them."""
    sizes: Any = x._type.sizes
    is_shape = x.dtype.is_integer and x._type.is_static and math.prod(sizes) <= MOST_KNOWN
    if not is_shape or x._known is not None or can_look(x):
        return x
    made = twin(x)
    made._known = (None,) * math.prod(sizes)
    return made


def first_tensor_in(value: Any) -> Dense | None:
    if isinstance(value, Dense):
        return value
    if isinstance(value, list | tuple) and not set(map(type, value)) <= {int, float, bool}:
        return next((found for item in value if (found := first_tensor_in(item)) is not None), None)
    return None


def to_tensor(value: Any, dtype: DType | None = None, casts: bool = False) -> Tensor:
    """Only what is no tensor yet takes `dtype`."""
    if type(value) is Tensor:
        return value
    scalar = FLOAT_SCALARS.get(dtype or dtypes.float32) if type(value) is float else None
    if scalar and abs(value) <= FLOAT32_MAX:
        made = computed(scalar, np.array(value, scalar.dtype.storage))
    elif isinstance(value, Dense):
        return value._read()
    elif isinstance(value, Operators):
        raise DTypeError(
            f"this takes a dense tensor, and not a {type(value).__name__}; convert it with its "
            "to_tensor() or with sparse.to_dense"
        )
    elif (first := first_tensor_in(value)) is not None:
        return join("stack", to_tensors(value, first.dtype), 0)
    else:
        array, dtype = contents_for(value, dtype, casts)
        made = computed(tensor_type(dtype, array.shape), array)
    # Eagerly, a number is a parameter, so that the next step can use the same program.
    return with_known_elements(made) if STATE.context.trace else made


def dtype_among(values: Any) -> DType | None:
    first = first_tensor_in(values)
    return None if first is None else first.dtype


def to_tensors(values: Any, dtype: DType | None = None) -> list[Tensor]:
    """Give operands that share an element type: that of a tensor among them, or of the first."""
    values = list(values)
    dtype = dtype_among(values) or dtype
    typed = [one for one in values if isinstance(one, np.ndarray | np.generic)]
    if dtype is None and values:
        dtype = to_tensor((typed or values)[0]).dtype
    made = [to_tensor(value, dtype) for value in values]
    # Arithmetic on shapes is worked out while it is recorded.
    if dtype and dtype.is_integer and any(x._known is not None for x in made):
        return [with_known_elements(x) for x in made]
    return made


def to_pair(x: Any, y: Any) -> tuple[Tensor, Tensor]:
    if type(x) is Tensor and x._known is None:
        return x, y if type(y) is Tensor else to_tensor(y, x._type.dtype)
    if type(y) is Tensor and y._known is None:
        return to_tensor(x, y._type.dtype), y
    first, second = to_tensors((x, y))
    return first, second


def to_index(value: Any, dtype: DType | None = None) -> Tensor:
    """Give an operand that decides the shape of a result, such as a size or a count."""
    if isinstance(value, SEQUENCES) and first_tensor_in(value) is not None:
        dtype = dtype_among(value)
        return join("stack", [to_index(item, dtype) for item in value], 0)
    if isinstance(value, SEQUENCES) and len(value) == 0:
        dtype = dtype or dtypes.int32
    x = to_tensor(value, dtype)
    return with_known_elements(x) if x.dtype.is_integer else x


def to_shape(value: Any) -> Tensor:
    """One size stands for a shape of rank 1."""
    x = to_index(value)
    return x if x.ndim else join("stack", [x], 0)


def to_python(value: Any) -> Any:
    """Give the numbers of an argument that must be a constant, such as an axis."""
    if isinstance(value, Tensor) and not can_look(value):
        if value._known is None or None in value._known:
            raise TypeError("this argument must be known while the function is traced")
        return list(value._known) if value.ndim else value._known[0]
    if isinstance(value, Dense):
        return value._look().tolist()
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else value


def to_int(value: Any) -> int:
    return value if type(value) is int else index(to_python(value))


def to_ints(value: Any) -> tuple[int, ...] | None:
    if value is None:
        return None
    given = value if type(value) is int else to_python(value)
    return tuple(map(to_int, given)) if isinstance(given, SEQUENCES) else (index(given),)


def join(name: str, values: list[Tensor], axis: int) -> Tensor:
    """Record a `stack` or a `concat`."""
    operator = primitive(name, axis=axis)
    if any(x._known is not None for x in values):
        return record(operator, *map(with_open_elements, values))
    return record_many(operator, primitive("concat", axis=axis), values)


def record_many(operator: Primitive, combine: Primitive, values: list[Tensor]) -> Tensor:
    """Record an op of any number of operands. `combine` makes one result of several."""
    context = STATE.context
    if len(values) <= MOST_OPERANDS or context.trace:
        return record(operator, *values)
    pieces = []
    context.queue.flush()
    for start in range(0, len(values), MOST_OPERANDS):
        pieces.append(record(operator, *values[start : start + MOST_OPERANDS]))
        context.queue.flush()
    return record_many(combine, combine, pieces)

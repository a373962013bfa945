"""The ops that make tensors."""

import builtins
import math
from typing import Any

import numpy as np

from . import _dtypes as dtypes
from ._convert import to_index, to_int, to_ints, to_shape, to_tensor, to_tensors
from ._dtypes import DType, as_dtype
from ._families import unary
from ._operators import primitive
from ._recording import STATE, new_context, record, record_all
from ._tensor import Dense, Operators, Tensor
from .errors import DTypeError, ShapeError

__all__ = [
    "constant", "convert_to_tensor", "eye", "fill", "is_tensor", "linspace", "meshgrid", "one_hot",
    "ones", "ones_like", "range", "sequence_mask", "zeros", "zeros_like",
]  # fmt: skip

# `range` computes in the last of these that its arguments have.
RANGE_ORDER = [
    dtypes.int32,
    dtypes.int64,
    dtypes.float16,
    dtypes.bfloat16,
    dtypes.float32,
    dtypes.float64,
]


def optional_dtype(dtype: Any) -> DType | None:
    return None if dtype is None else as_dtype(dtype)


def convert_to_tensor(
    value: Any, dtype: Any = None, dtype_hint: Any = None, name: str | None = None
) -> Tensor:
    """Give a tensor for a number, a list, an array or a variable. A tensor is never cast."""
    wanted = optional_dtype(dtype)
    if wanted is None and dtype_hint is not None:
        try:
            return to_tensor(value, as_dtype(dtype_hint))
        except DTypeError:
            pass
    x = to_tensor(value, wanted, casts=True)
    if wanted is not None and x.dtype is not wanted:
        raise ShapeError(
            f"this is a tensor of {x.dtype.name}, not {wanted.name}; convert it with cast"
        )
    return x


def constant(value: Any, dtype: Any = None, shape: Any = None, name: str = "Const") -> Tensor:
    """Give a tensor that holds a copy of the value. One number fills a whole `shape`."""
    x = convert_to_tensor(value, dtype)
    sizes = to_ints(shape)
    if sizes is None:
        return x
    count = math.prod(x.shape)
    if count not in (1, math.prod(sizes)):
        raise DTypeError(f"{count} elements do not fill the shape {sizes}")
    if count == 1:
        return fill(sizes, record(primitive("reshape"), x, to_index([])))
    return record(primitive("reshape"), x, to_index(sizes))


def as_in_mindspore(data: Any, dtype: Any) -> Tensor:
    with new_context():
        x = to_tensor(data)
        if x.dtype.is_integer and not isinstance(data, Dense):
            x = to_tensor(np.asarray(data))
        if dtype is None or as_dtype(dtype) is x.dtype:
            return x
        # Python's floats must not be rounded to float32 on their way.
        if x.dtype is dtypes.float32 and not isinstance(data, Dense):
            x = to_tensor(data, dtypes.float64)
        return record(primitive("cast", as_dtype(dtype)), x)


def is_tensor(x: object) -> bool:
    """Tell whether it is a dense, ragged or sparse tensor, or a variable."""
    return isinstance(x, Operators)


def zeros(shape: Any, dtype: Any = dtypes.float32, name: str | None = None) -> Tensor:
    """Give a tensor full of 0, or of empty strings."""
    if as_dtype(dtype) is dtypes.string:
        return fill(shape, "")
    return record(primitive("zeros", as_dtype(dtype)), to_shape(shape))


def ones(shape: Any, dtype: Any = dtypes.float32, name: str | None = None) -> Tensor:
    """Give a tensor full of 1."""
    return record(primitive("ones", as_dtype(dtype)), to_shape(shape))


def filled_like(name: str, x: Any, dtype: Any) -> Any:
    x = x if is_tensor(x) else to_tensor(x)
    dtype = optional_dtype(dtype) or x.dtype
    if name == "zeros_like" and dtype is dtypes.string:
        return zeros(record(primitive("shape", dtypes.int64), to_tensor(x)), dtype)
    return unary(primitive(name, dtype), x)


def zeros_like(input: Any, dtype: Any = None, name: str | None = None) -> Any:
    """Give zeros in the shape of a tensor."""
    return filled_like("zeros_like", input, dtype)


def ones_like(input: Any, dtype: Any = None, name: str | None = None) -> Any:
    """Give ones in the shape of a tensor."""
    return filled_like("ones_like", input, dtype)


def fill(dims: Any, value: Any, name: str | None = None) -> Tensor:
    """Give a tensor full of one value."""
    return record(primitive("fill"), to_shape(dims), to_tensor(value))


def eye(
    num_rows: Any,
    num_columns: Any = None,
    batch_shape: Any = None,
    dtype: Any = dtypes.float32,
    name: str | None = None,
) -> Tensor:
    """Give identity matrices."""
    columns = num_rows if num_columns is None else num_columns
    batch = [] if batch_shape is None else [to_shape(batch_shape)]
    return record(primitive("eye", as_dtype(dtype)), to_index(num_rows), to_index(columns), *batch)


def range_bounds(start: Any, limit: Any, delta: Any, dtype: Any) -> list[Tensor]:
    given = [0, start, delta] if limit is None else [start, limit, delta]
    own = [to_tensor(one).dtype for one in given]
    wanted = optional_dtype(dtype) or builtins.max(
        own, key=lambda one: RANGE_ORDER.index(one) if one in RANGE_ORDER else -1
    )
    bounds = [to_index(one, wanted) for one in given]
    return [x if x.dtype is wanted else record(primitive("cast", wanted), x) for x in bounds]


def range(
    start: Any, limit: Any = None, delta: Any = 1, dtype: Any = None, name: str = "range"
) -> Tensor:
    """Give `start`, `start + delta` and so on, without the limit. One argument is the limit."""
    bounds = range_bounds(start, limit, delta, dtype)
    if bounds[0].dtype.is_integer or any(x._owner is not None for x in bounds):
        made = record(primitive("range"), *bounds)
        if (trace := STATE.context.trace) and made.dtype.is_integer:
            trace.ranges[id(made)] = made, bounds[0], bounds[2]
        return made
    # The compiler counts floats only as it runs, and later ops should know their number.
    with new_context():
        made = record(primitive("range"), *(to_tensor(x._array, x.dtype) for x in bounds))
        made._look()
    return made


def linspace(start: Any, stop: Any, num: Any, name: str | None = None, axis: Any = 0) -> Tensor:
    """Give `num` evenly spaced values, with both ends. Integer ends give `float64`."""
    ends = to_tensors(
        [start, stop], dtypes.float32 if type(stop) is float and type(start) is int else None
    )
    if ends[0].dtype.is_integer:
        ends = [record(primitive("cast", dtypes.float64), x) for x in ends]
    return record(primitive("linspace", axis=to_int(axis)), *ends, to_index(num))


def meshgrid(*args: Any, indexing: str = "xy", name: str | None = None) -> list[Tensor]:
    """Spread each vector over the grid that they span."""
    vectors = [record(primitive("reshape"), to_tensor(x), to_index([-1])) for x in args]
    return record_all(primitive("meshgrid", indexing=indexing), *vectors) if args else []


def one_hot(
    indices: Any,
    depth: Any,
    on_value: Any = None,
    off_value: Any = None,
    axis: Any = None,
    dtype: Any = None,
    name: str | None = None,
) -> Tensor:
    """Mark each index along a new axis. An index out of range marks nothing."""
    given = to_tensors(
        [one for one in (on_value, off_value) if one is not None], optional_dtype(dtype)
    )
    element = optional_dtype(dtype) or (given[0].dtype if given else dtypes.float32)
    pair = [1 if on_value is None else on_value, 0 if off_value is None else off_value]
    marks = to_tensors(pair, element) if given else []
    operator = primitive("one_hot", element, axis=-1 if axis is None else to_int(axis))
    return record(operator, to_tensor(indices), to_index(depth), *marks)


def sequence_mask(
    lengths: Any, maxlen: Any = None, dtype: Any = dtypes.bool, name: str | None = None
) -> Tensor:
    """Mark the first `lengths` places of a new last axis."""
    most = [] if maxlen is None else [to_index(maxlen)]
    return record(primitive("sequence_mask", as_dtype(dtype)), to_tensor(lengths), *most)

"""The ops that pick, place and order elements."""

import builtins
from typing import Any, NamedTuple

import numpy as np

from . import _creation, _shaping
from . import _dtypes as dtypes
from ._convert import to_index, to_int, to_pair, to_shape, to_tensor
from ._dtypes import as_dtype
from ._operators import primitive
from ._recording import is_tracing, record, record_all
from ._tensor import Dense, Tensor

__all__ = [
    "argsort", "boolean_mask", "gather", "gather_nd", "newaxis", "scatter_nd", "slice", "sort",
    "tensor_scatter_nd_add", "tensor_scatter_nd_sub", "tensor_scatter_nd_update", "unique", "where",
]  # fmt: skip

newaxis = None


class TopK(NamedTuple):
    values: Tensor
    indices: Tensor


class Unique(NamedTuple):
    y: Tensor
    idx: Tensor


def is_mask(key: Any) -> bool:
    if isinstance(key, Dense | np.ndarray):
        return bool(key.dtype == dtypes.bool or key.dtype == np.bool_)
    return isinstance(key, list) and np.asarray(key).dtype == np.bool_


def subscript(x: Tensor, key: Any) -> Tensor:
    if is_mask(key):
        return boolean_mask(x, key)
    numbers: list[Tensor] = []

    def number(given: Any, may_vary: bool = True) -> str:
        if given is None:
            return ""
        is_integer = isinstance(given, int | np.integer) and not isinstance(given, bool)
        if is_integer:
            given = max(-(2**63) + 1, min(int(given), 2**63 - 1))
            # Eagerly, an index is an operand, so that a loop over it need not compile at each step.
            if is_tracing() or not may_vary:
                return str(given)
        index = to_index(given) if is_integer or isinstance(given, Dense | np.ndarray) else None
        if index is None or index.ndim or index.dtype not in (dtypes.int32, dtypes.int64):
            raise TypeError(
                "an index is an integer, an int32 or int64 tensor of rank 0, a slice, ... or "
                f"None, and not {given!r}; to pick by a list of indices, use gather"
            )
        numbers.append(index)
        return "?"

    def item(given: Any) -> str:
        if isinstance(given, builtins.slice):
            ends = f"{number(given.start)}:{number(given.stop)}"
            return ends if given.step is None else f"{ends}:{number(given.step, may_vary=False)}"
        return "..." if given is Ellipsis else "None" if given is None else number(given)

    index = ", ".join(map(item, key if isinstance(key, tuple | list) else (key,)))
    return record(primitive("strided_slice", index=index or "..."), x, *numbers)


def slice(input_: Any, begin: Any, size: Any, name: str | None = None) -> Tensor:
    """Take a block. A size of -1 takes the rest of its axis."""
    return record(primitive("slice"), to_tensor(input_), to_index(begin), to_index(size))


def to_indices(value: Any) -> Tensor:
    is_empty = isinstance(value, list | tuple) and not value
    x = to_tensor(value, dtypes.int32 if is_empty else None)
    is_narrow = x.dtype.is_integer and x.dtype.size < dtypes.int32.size
    return record(primitive("cast", dtypes.int32), x) if is_narrow else x


def gather(
    params: Any,
    indices: Any,
    validate_indices: None = None,
    axis: Any = None,
    batch_dims: int = 0,
    name: str | None = None,
) -> Tensor:
    """Pick slices along an axis. An index out of range is an error, and so is a negative one."""
    if validate_indices is not None and not validate_indices:
        raise ValueError("Piton always checks indices; leave validate_indices out")
    picks, batch = to_indices(indices), to_int(batch_dims)
    batch += picks.ndim if batch < 0 else 0
    operator = primitive(
        "gather", axis=None if axis is None else to_int(axis), batch_dims=batch or None
    )
    return record(operator, to_tensor(params), picks)


def gather_nd(params: Any, indices: Any, batch_dims: int = 0, name: str | None = None) -> Tensor:
    """Pick slices by the coordinates on the last axis of the indices."""
    picks = to_indices(indices)
    operator = primitive("gather_nd", batch_dims=to_int(batch_dims) or None)
    return record(operator, to_tensor(params), picks)


def scatter_nd(indices: Any, updates: Any, shape: Any, name: str | None = None) -> Tensor:
    """Add slices into zeros, at their coordinates."""
    return record(primitive("scatter_nd"), to_tensor(indices), to_tensor(updates), to_shape(shape))


def tensor_scatter_nd_add(tensor: Any, indices: Any, updates: Any, name: str | None = None) -> Any:
    """Give a tensor with slices added at their coordinates."""
    x, y = to_pair(tensor, updates)
    return x + scatter_nd(indices, y, _shaping.shape(x))


def tensor_scatter_nd_sub(tensor: Any, indices: Any, updates: Any, name: str | None = None) -> Any:
    """Give a tensor with slices subtracted at their coordinates."""
    x, y = to_pair(tensor, updates)
    return x - scatter_nd(indices, y, _shaping.shape(x))


def tensor_scatter_nd_update(
    tensor: Any, indices: Any, updates: Any, name: str | None = None
) -> Tensor:
    """Give a tensor with other slices at some coordinates. Of two for one place, the last wins."""
    x, y = to_pair(tensor, updates)
    picks = to_indices(indices)
    y = _shaping.ensure_shape(y, gather_nd(x, picks).shape)
    places = _shaping.reshape(gather_nd(positions_in(x), picks), [-1])
    order = argsort(places)
    places = gather(places, order)
    is_last = places != _shaping.concat([places, [-1]], 0)[1:]
    return replaced(x, places[is_last], gather(_shaping.reshape(y, [-1]), order[is_last]))


def positions_in(x: Tensor) -> Tensor:
    """Number its elements, in row-major order."""
    return _shaping.reshape(_creation.range(_shaping.size(x)), _shaping.shape(x))


def replaced(x: Tensor, positions: Tensor, values: Tensor) -> Tensor:
    """Put each value at its position. No position may come twice."""
    old, places, new = (_shaping.reshape(one, [-1]) for one in (x, positions, values))
    # Each element is picked from the old ones, or from the new ones that follow them.
    jumps = _shaping.size(x) + positions_in(new) - places
    picks = positions_in(old) + scatter_nd(places[:, None], jumps, _shaping.shape(old))
    return _shaping.reshape(gather(_shaping.concat([old, new], 0), picks), _shaping.shape(x))


def boolean_mask(tensor: Any, mask: Any, axis: Any = None, name: str = "boolean_mask") -> Tensor:
    """Keep the slices whose mask is true."""
    operator = primitive("boolean_mask", axis=None if axis is None else to_int(axis))
    return record(operator, to_tensor(tensor), to_tensor(mask))


def where(condition: Any, x: Any = None, y: Any = None, name: str | None = None) -> Tensor:
    """Choose between x and y. Without them, give the coordinates of what is not zero."""
    if x is None and y is None:
        return record(primitive("where"), to_tensor(condition))
    if x is None or y is None:
        raise ValueError("where takes both x and y, or neither")
    return record(primitive("select"), to_tensor(condition), *to_pair(x, y))


def unique(x: Any, out_idx: Any = dtypes.int32, name: str | None = None) -> Unique:
    """Give the distinct values of a vector, and the index of each element among them."""
    x = to_tensor(x)
    return Unique(*record_all(primitive("unique", x.dtype, as_dtype(out_idx)), x))


def sort(
    values: Any, axis: Any = -1, direction: str = "ASCENDING", name: str | None = None
) -> Tensor:
    """Sort along an axis. NaN is the greatest."""
    return record(primitive("sort", axis=to_int(axis), direction=direction), to_tensor(values))


def argsort(
    values: Any,
    axis: Any = -1,
    direction: str = "ASCENDING",
    stable: bool = False,
    name: str | None = None,
) -> Tensor:
    """Give the indices that sort along an axis. Ties always keep their order."""
    operator = primitive("argsort", dtypes.int32, axis=to_int(axis), direction=direction)
    return record(operator, to_tensor(values))


def top_k(
    input: Any,
    k: Any = 1,
    sorted: bool = True,
    index_type: Any = dtypes.int32,
    name: str | None = None,
) -> TopK:
    """Give the k greatest along the last axis, always in falling order, and their indices."""
    x = to_tensor(input)
    return TopK(*record_all(primitive("top_k", x.dtype, as_dtype(index_type)), x, to_index(k)))

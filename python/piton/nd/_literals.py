"""Python's and NumPy's data as the contents of a tensor, by TensorFlow's rules of types."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._conversions import Error, from_texts, is_torch, is_within, refuse_masked, rounded_once
from . import _dtypes as dtypes
from ._dtypes import BY_STORAGE, DType, as_dtype
from ._shapes import TensorShape
from .errors import DTypeError, ShapeError

Array = NDArray[Any]
SEQUENCES = (list, tuple, range, TensorShape)


def as_plain_data(value: Any) -> Any:
    """Give arrays as NumPy's, and all other sequences as lists."""
    if isinstance(value, SEQUENCES):
        is_flat = set(map(type, value)) <= {int, float, bool, complex, str, bytes}
        return list(value) if is_flat else [as_plain_data(item) for item in value]
    if isinstance(value, int | float | complex | str | bytes | np.generic):
        return value
    if is_torch(value):
        return value.detach().numpy()
    if hasattr(value, "__array__") or hasattr(value, "__array_interface__"):
        refuse_masked(value)
        return np.asarray(value)
    if hasattr(value, "__dlpack__"):
        return np.from_dlpack(value)
    if value is None:
        raise ShapeError("None cannot be a tensor or a part of one")
    raise DTypeError(f"a {type(value).__name__} cannot be a tensor or a part of one")


def first_leaf(data: Any) -> Any:
    while isinstance(data, list) and data:
        data = data[0]
    return data


def rectangular(data: Any) -> Array:
    try:
        return np.array(data, order="C")
    except ValueError:
        raise ShapeError(
            "the rows of this list differ in length; use ragged.constant for such data"
        ) from None


def strings_of(data: Any) -> Array:
    try:
        shape, texts = from_texts(data)
    except Error:
        raise DTypeError("a tensor holds only strings or only numbers") from None
    return np.array(texts, object).reshape(shape)


def default_dtype(data: Any, array: Array) -> DType:
    """Inside a list NumPy's numbers count as Python's, except for a float that comes first."""
    first = first_leaf(data)
    if isinstance(first, np.ndarray | np.generic) and (
        first is data or first.dtype.kind == array.dtype.kind in "fV"
    ):
        return as_dtype(first.dtype)
    if array.dtype.kind in "iuO":
        return dtypes.int32 if is_within(array, np.iinfo(np.int32)) else dtypes.int64
    return {"b": dtypes.bool, "f": dtypes.float32, "c": dtypes.complex128}[array.dtype.kind]


def as_storage(array: Array, dtype: DType, may_truncate: bool, may_wrap: bool) -> Array:
    kind = array.dtype.kind
    is_fraction = kind in "fV" and (dtype.is_integer or dtype.is_bool) and not may_truncate
    if array.size and (
        dtype is dtypes.string or is_fraction or (kind == "c" and not dtype.is_complex)
    ):
        family = {"f": "floats", "V": "floats", "c": "complex numbers"}.get(kind, "numbers")
        raise DTypeError(f"{family} cannot become {dtype.name} by themselves; convert with cast")
    storage: Any = dtype.storage
    if (
        dtype.is_integer
        and kind in "iuO"
        and not may_wrap
        and not is_within(array, np.iinfo(storage))
    ):
        raise ShapeError(f"{array} does not fit {dtype.name}")
    with np.errstate(all="ignore"):
        if dtype is dtypes.bfloat16:
            return rounded_once(array.astype(np.float64) if kind == "V" else array, "bf16")
        return array.astype(storage, copy=False)


def contents_for(value: Any, dtype: DType | None, casts: bool = False) -> tuple[Array, DType]:
    """Give a new array. Only if it `casts` may an array's floats become integers."""
    if type(value) is np.ndarray:
        own = BY_STORAGE.get(value.dtype, dtypes.string)
        if own is not dtypes.string and (dtype is None or dtype is own):
            return value.copy(), own
    data = as_plain_data(value)
    array = rectangular(data)
    is_big_integers = array.dtype.kind == "O" and set(map(type, array.flat)) == {int}
    if array.dtype.kind in "SUOT" and not is_big_integers:
        if dtype is not None and dtype is not dtypes.string:
            raise DTypeError(f"strings cannot become {dtype.name}")
        return strings_of(data), dtypes.string
    is_typed = isinstance(first_leaf(data), np.ndarray | np.generic)
    dtype = dtype or default_dtype(data, array)
    return as_storage(array, dtype, is_typed and casts, is_typed and casts), dtype

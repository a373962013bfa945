"""TensorFlow's `math`."""

# ruff: noqa: F403, F405 (each module lists its public names)
from typing import Any

from ._convert import to_index, to_pair, to_tensor
from ._indexing import scatter_nd, top_k, where
from ._math import add_n, cast, conj, cumsum, imag, pow, real, scalar_mul
from ._missing import refuse_missing
from ._regular import *
from ._shaping import concat, shape
from .nn import l2_normalize, log_softmax, softmax, softplus

__all__ = [
    "abs", "acos", "acosh", "add", "add_n", "argmax", "argmin", "asin", "asinh", "atan", "atanh",
    "ceil", "conj", "cos", "cosh", "count_nonzero", "cumsum", "divide", "divide_no_nan", "equal",
    "erf", "exp", "floor", "floordiv", "floormod", "greater", "greater_equal", "imag", "is_finite",
    "is_inf", "is_nan", "l2_normalize", "less", "less_equal", "log", "log1p", "log_sigmoid",
    "log_softmax", "logical_and", "logical_not", "logical_or", "logical_xor", "maximum", "minimum",
    "mod", "multiply", "negative", "not_equal", "pow", "real", "realdiv", "reciprocal",
    "reduce_all", "reduce_any", "reduce_logsumexp", "reduce_max", "reduce_mean", "reduce_min",
    "reduce_prod", "reduce_std", "reduce_sum", "reduce_variance", "round", "rsqrt", "scalar_mul",
    "sigmoid", "sign", "sin", "sinh", "softmax", "softplus", "sqrt", "square", "squared_difference",
    "subtract", "tan", "tanh", "top_k", "truediv", "truncatediv", "truncatemod",
    "unsorted_segment_sum",
]  # fmt: skip
__getattr__ = refuse_missing(__name__)

INFINITY = float("inf")
mod = floormod


def reciprocal(x: Any, name: str | None = None) -> Any:
    """Give `1 / x`."""
    return realdiv(1, to_tensor(x))


def squared_difference(x: Any, y: Any, name: str | None = None) -> Any:
    """Give `abs(x - y) ** 2`."""
    difference = subtract(x, y)
    return conj(difference) * difference if difference.dtype.is_complex else square(difference)


def divide_no_nan(x: Any, y: Any, name: str | None = None) -> Any:
    """Give `x / y`, or 0 where y is 0."""
    x, y = to_pair(x, y)
    return where(y == 0, 0, x / where(y == 0, 1, y))


def logical_xor(x: Any, y: Any, name: str | None = None) -> Any:
    """Test that just one holds."""
    return to_tensor(x) ^ y


def is_nan(x: Any, name: str | None = None) -> Any:
    """Test for NaN."""
    x = to_tensor(x)
    return not_equal(x, x)


def is_inf(x: Any, name: str | None = None) -> Any:
    """Test for an infinity."""
    return equal(abs(x), INFINITY)


def is_finite(x: Any, name: str | None = None) -> Any:
    """Test for what is neither an infinity nor NaN."""
    return less(abs(x), INFINITY)


def log_sigmoid(x: Any, name: str | None = None) -> Any:
    """Give the logarithm of the sigmoid, without overflow."""
    return -softplus(-to_tensor(x))


def unsorted_segment_sum(
    data: Any, segment_ids: Any, num_segments: Any, name: str | None = None
) -> Any:
    """Add the slices that have the same id. Those with a negative one are left out."""
    x, ids = to_tensor(data), cast(segment_ids, "int64")
    count = cast(to_index(num_segments), "int64")
    sizes = concat([[count + 1], shape(x, "int64")[ids.ndim :]], 0)
    return scatter_nd(maximum(ids + 1, 0)[..., None], x, sizes)[1:]


def count_nonzero(
    input: Any,
    axis: Any = None,
    keepdims: bool | None = None,
    dtype: Any = "int64",
    name: str | None = None,
) -> Any:
    """Count the elements that are not zero along axes."""
    return cast(reduce_sum(cast(cast(input, "bool"), "int64"), axis, bool(keepdims)), dtype)


def reduce_variance(
    input_tensor: Any, axis: Any = None, keepdims: bool = False, name: str | None = None
) -> Any:
    """Give the variance along axes."""
    x = to_tensor(input_tensor)
    if not x.dtype.is_floating:
        raise TypeError(f"a variance takes floats, and not {x.dtype.name}; use cast")
    return reduce_mean(square(x - reduce_mean(x, axis, keepdims=True)), axis, keepdims)


def reduce_std(
    input_tensor: Any, axis: Any = None, keepdims: bool = False, name: str | None = None
) -> Any:
    """Give the standard deviation along axes."""
    return sqrt(reduce_variance(input_tensor, axis, keepdims))

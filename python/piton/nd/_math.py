"""The arithmetic ops that are not generated."""

from typing import Any

from . import _dtypes as dtypes
from ._convert import (
    record_many,
    to_int,
    to_ints,
    to_pair,
    to_tensor,
    to_tensors,
    with_known_elements,
)
from ._dtypes import as_dtype
from ._families import binary, unary
from ._operators import primitive
from ._recording import record, record_all
from ._tensor import Dense, Operators, Tensor

__all__ = [
    "add_n", "cast", "clip_by_global_norm", "clip_by_norm", "clip_by_value", "complex", "cumsum",
    "pow", "scalar_mul",
]  # fmt: skip

POW = primitive("pow")


def cast(x: Any, dtype: Any, name: str | None = None) -> Any:
    """Convert the elements. A float becomes an integer by truncation, and saturates."""
    x = to_tensor(x) if isinstance(x, Dense) or not isinstance(x, Operators) else x
    return x if x.dtype is as_dtype(dtype) else unary(primitive("cast", as_dtype(dtype)), x)


def pow(x: Any, y: Any, name: str | None = None) -> Any:
    """Raise x to the power y. A negative integer exponent is an error."""
    if type(y) in (int, float) and isinstance(x, Operators):
        # A constant power, such as 2, becomes products.
        given: Any = x
        y = with_known_elements(to_tensor(y, given.dtype))
    return binary(POW, x, y)


def add_n(inputs: Any, name: str | None = None) -> Tensor:
    """Add tensors of one shape."""
    parts = to_tensors(inputs)
    if not parts:
        raise ValueError("add_n needs at least one tensor")
    return record_many(primitive("add_n"), primitive("add_n"), parts)


def scalar_mul(scalar: Any, x: Any, name: str | None = None) -> Tensor:
    """Multiply by a scalar."""
    x = to_tensor(x)
    return record(primitive("scalar_mul"), to_tensor(scalar, x.dtype), x)


def cumsum(
    x: Any, axis: Any = 0, exclusive: bool = False, reverse: bool = False, name: str | None = None
) -> Tensor:
    """Give the running sums. With `exclusive`, each leaves its own element out."""
    operator = primitive(
        "cumsum", axis=to_int(axis), exclusive=bool(exclusive), reverse=bool(reverse)
    )
    return record(operator, to_tensor(x))


def complex(real: Any, imag: Any, name: str | None = None) -> Tensor:
    """Join two parts into complex numbers."""
    return record(primitive("complex"), *to_pair(real, imag))


def real(input: Any, name: str | None = None) -> Tensor:
    """Give the real part."""
    x = to_tensor(input)
    return record(primitive("real"), x) if x.dtype.is_complex else x


def imag(input: Any, name: str | None = None) -> Tensor:
    """Give the imaginary part, which is 0 for a real number."""
    x = to_tensor(input)
    return record(primitive("imag") if x.dtype.is_complex else primitive("zeros_like", x.dtype), x)


def conj(x: Any, name: str | None = None) -> Tensor:
    """Give the complex conjugate."""
    x = to_tensor(x)
    return complex(real(x), -imag(x)) if x.dtype.is_complex else x


def clip_by_value(
    t: Any, clip_value_min: Any, clip_value_max: Any, name: str | None = None
) -> Tensor:
    """Keep each element between two bounds."""
    x = to_tensor(t)
    return record(
        primitive("clip_by_value"), x, *to_tensors([clip_value_min, clip_value_max], x.dtype)
    )


def clip_by_norm(t: Any, clip_norm: Any, axes: Any = None, name: str | None = None) -> Tensor:
    """Scale a tensor down until its 2-norm over the axes is at most `clip_norm`."""
    x = to_tensor(t)
    return record(primitive("clip_by_norm", axes=to_ints(axes)), x, to_tensor(clip_norm, x.dtype))


def clip_by_global_norm(
    t_list: Any, clip_norm: Any, use_norm: Any = None, name: str | None = None
) -> tuple[list[Tensor | None], Tensor]:
    """Scale tensors down until their joint 2-norm is at most `clip_norm`. Give that norm too."""
    given = list(t_list)
    present = [to_tensor(x) for x in given if x is not None]
    limit = to_tensor(clip_norm, present[0].dtype if present else dtypes.float32)
    if use_norm is None:
        *clipped, norm = record_all(primitive("clip_by_global_norm"), *present, limit)
    else:
        norm = to_tensor(use_norm, limit.dtype)
        scale = limit / binary(primitive("maximum"), norm, limit)
        clipped = [x * scale for x in present]
    remaining = iter(clipped)
    return [None if x is None else next(remaining) for x in given], norm

"""Ops that torch-mlir lowers with other answers than PyTorch's, at NaN or for large integers."""

# mypy: disable-error-code="import-not-found"

import functools
import operator
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

aten = torch.ops.aten


def promoted(x: Any, y: Any) -> list[Tensor]:
    dtype = torch.result_type(x, y)
    return [
        one.to(dtype) if isinstance(one, Tensor) else torch.full((), one, dtype=dtype)
        for one in (x, y)
    ]


def extreme(beats: Callable[..., Tensor], x: Tensor, y: Any) -> Any:
    x, y = promoted(x, y)
    return torch.where(beats(x, y) | x.isnan(), x, y) if x.is_floating_point() else NotImplemented


def clamp(x: Tensor, min: Any = None, max: Any = None) -> Any:
    if not x.is_floating_point():
        return NotImplemented
    x = x if min is None else extreme(operator.ge, x, min)
    return x if max is None else extreme(operator.le, x, max)


def position(reduce: Any, x: Tensor, dim: int | None = None, keepdim: bool = False) -> Any:
    """Of the first NaN, or else of the first extreme."""
    if not x.is_floating_point() or x.dim() == 0:
        return NotImplemented
    if dim is None:
        return position(reduce, x.reshape(-1), 0).view([1] * x.dim() if keepdim else [])
    count = x.shape[dim]
    numbers = torch.arange(count).view(count, *[1] * (x.dim() - 1 - dim % x.dim()))
    is_extreme = (x == reduce(x, dim, True)) | x.isnan()
    return torch.where(is_extreme, numbers, count).amin(dim, keepdim)


def value_and_position(reduce: Any, x: Tensor, dim: int, keepdim: bool = False) -> Any:
    found = position(reduce, x, dim, keepdim)
    return found if found is NotImplemented else (reduce(x, dim, keepdim), found)


def divide(x: Tensor, y: Any, *, rounding_mode: str | None = None) -> Any:
    if rounding_mode != "floor":
        return NotImplemented
    x, y = promoted(x, y)
    if not x.is_floating_point():
        return torch.div(x - x % y, y, rounding_mode="trunc")
    dtype = x.dtype
    x, y = (one.to(torch.promote_types(dtype, torch.float32)) for one in (x, y))
    return torch.where(y == 0, x / y, ((x - x % y) / y).round()).to(dtype)


def power(x: Tensor, exponent: Any) -> Any:
    if type(exponent) is float and abs(exponent) == 0.5:
        return x.sqrt() if exponent > 0 else x.rsqrt()
    if type(exponent) is int and not x.is_floating_point() and 1 < exponent <= 64:
        return functools.reduce(operator.mul, [promoted(x, exponent)[0]] * exponent)
    return NotImplemented


def equal(x: Tensor, y: Any) -> Any:
    """torch-mlir takes a tensor to equal itself."""
    return ~(x != y) if x.is_floating_point() else NotImplemented


ARITHMETIC: dict[Any, Callable[..., Any]] = {
    aten.maximum.default: functools.partial(extreme, operator.ge),
    aten.minimum.default: functools.partial(extreme, operator.le),
    aten.clamp.default: clamp,
    aten.clamp.Tensor: clamp,
    aten.clamp_min.default: clamp,
    aten.clamp_max.default: lambda x, most: clamp(x, None, most),
    aten.hardtanh.default: lambda x, least=-1, most=1: x.clamp(least, most),
    aten.isfinite.default: lambda x: x.abs() < torch.inf,
    aten.eq.Tensor: equal,
    aten.neg.default: lambda x: NotImplemented if x.is_floating_point() else x * -1,
    aten.floor_divide.default: functools.partial(divide, rounding_mode="floor"),
    aten.argmax.default: functools.partial(position, torch.amax),
    aten.argmin.default: functools.partial(position, torch.amin),
    aten.max.dim: functools.partial(value_and_position, torch.amax),
    aten.min.dim: functools.partial(value_and_position, torch.amin),
    aten.div.Tensor_mode: divide,
    aten.div.Scalar_mode: divide,
    aten.fmod.Scalar: lambda x, y: torch.fmod(*promoted(x, y)),
    aten.pow.Tensor_Scalar: power,
}

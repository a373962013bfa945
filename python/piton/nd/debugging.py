"""TensorFlow's `debugging`: assertions. Eagerly, each is checked at once."""

import math
from typing import Any

import numpy as np

from . import _regular
from ._convert import to_int, to_pair, to_tensor
from ._dtypes import bfloat16
from ._host import Assert, check
from ._inference import infer
from ._missing import refuse_missing
from ._operators import primitive
from ._tensor import Tensor

__all__ = [
    "Assert", "assert_all_finite", "assert_equal", "assert_greater", "assert_greater_equal",
    "assert_less", "assert_less_equal", "assert_near", "assert_negative", "assert_non_negative",
    "assert_non_positive", "assert_none_equal", "assert_positive", "assert_rank", "check_numerics",
]  # fmt: skip
__getattr__ = refuse_missing(__name__)


def refuse_summarize(summarize: int | None) -> None:
    if summarize is not None:
        raise ValueError("Piton shows the first pair that fails; leave summarize out")


def compare(name: str, x: Any, y: Any, message: str | None, summarize: int | None) -> None:
    refuse_summarize(summarize)
    check(name, message, *to_pair(x, y))


def require(
    holds: Tensor, text: str, x: Any, y: Any, message: str | None, summarize: int | None
) -> None:
    refuse_summarize(summarize)
    Assert(
        _regular.reduce_all(holds),
        [f"{message}: " * bool(message) + f"{text} does not hold", *to_pair(x, y)],
    )


def assert_equal(
    x: Any,
    y: Any,
    message: str | None = None,
    summarize: int | None = None,
    name: str | None = None,
) -> None:
    """Fail unless `x == y` everywhere."""
    compare("assert_equal", x, y, message, summarize)


def assert_less(
    x: Any,
    y: Any,
    message: str | None = None,
    summarize: int | None = None,
    name: str | None = None,
) -> None:
    """Fail unless `x < y` everywhere."""
    compare("assert_less", x, y, message, summarize)


def assert_greater(
    x: Any,
    y: Any,
    message: str | None = None,
    summarize: int | None = None,
    name: str | None = None,
) -> None:
    """Fail unless `x > y` everywhere."""
    compare("assert_greater", x, y, message, summarize)


def assert_less_equal(
    x: Any,
    y: Any,
    message: str | None = None,
    summarize: int | None = None,
    name: str | None = None,
) -> None:
    """Fail unless `x <= y` everywhere."""
    require(_regular.less_equal(x, y), "x <= y", x, y, message, summarize)


def assert_greater_equal(
    x: Any,
    y: Any,
    message: str | None = None,
    summarize: int | None = None,
    name: str | None = None,
) -> None:
    """Fail unless `x >= y` everywhere."""
    require(_regular.greater_equal(x, y), "x >= y", x, y, message, summarize)


def assert_none_equal(
    x: Any,
    y: Any,
    message: str | None = None,
    summarize: int | None = None,
    name: str | None = None,
) -> None:
    """Fail unless `x != y` everywhere."""
    require(_regular.not_equal(x, y), "x != y", x, y, message, summarize)


def assert_positive(
    x: Any, message: str | None = None, summarize: int | None = None, name: str | None = None
) -> None:
    """Fail unless `x > 0` everywhere."""
    assert_greater(to_tensor(x), 0, message, summarize)


def assert_negative(
    x: Any, message: str | None = None, summarize: int | None = None, name: str | None = None
) -> None:
    """Fail unless `x < 0` everywhere."""
    assert_less(to_tensor(x), 0, message, summarize)


def assert_non_negative(
    x: Any, message: str | None = None, summarize: int | None = None, name: str | None = None
) -> None:
    """Fail unless `x >= 0` everywhere."""
    assert_greater_equal(to_tensor(x), 0, message, summarize)


def assert_non_positive(
    x: Any, message: str | None = None, summarize: int | None = None, name: str | None = None
) -> None:
    """Fail unless `x <= 0` everywhere."""
    assert_less_equal(to_tensor(x), 0, message, summarize)


def assert_near(
    x: Any,
    y: Any,
    rtol: Any = None,
    atol: Any = None,
    message: str | None = None,
    summarize: int | None = None,
    name: str | None = None,
) -> None:
    """Fail unless `|x - y| < atol + rtol * |y|` everywhere. Each defaults to ten times epsilon."""
    x, y = to_pair(x, y)
    usual = 10 * (2**-7 if x.dtype is bfloat16 else float(np.finfo(x.dtype.storage).eps))
    bound = (usual if atol is None else atol) + (usual if rtol is None else rtol) * abs(y)
    require(abs(x - y) < bound, "x near y", x, y, message, summarize)


def assert_rank(x: Any, rank: Any, message: str | None = None, name: str | None = None) -> None:
    """Raise `ValueError` unless x has this rank."""
    infer(primitive("assert_rank", rank=to_int(rank), message=message), to_tensor(x)._type)


def check_numerics(tensor: Any, message: str, name: str | None = None) -> Tensor:
    """Give the tensor, and fail if it has an infinity or NaN."""
    x = to_tensor(tensor)
    Assert(_regular.reduce_all(abs(x) < math.inf), [f"{message}: the tensor has inf or NaN", x])
    return x


def assert_all_finite(x: Any, message: str, name: str | None = None) -> Tensor:
    """Give the tensor, and fail if it has an infinity or NaN."""
    return check_numerics(x, message)

"""What Python's operators do to tensors."""

from collections.abc import Callable
from typing import Any

from . import _dtypes as dtypes
from . import _math, _regular
from ._convert import to_pair, to_tensor
from ._linalg import matmul
from ._tensor import Dense
from .errors import ShapeError


def comparison(op: Callable[[Any, Any], Any], if_unlike: bool) -> Callable[[Any, Any], Any]:
    """Shapes that do not broadcast are unequal, and so is `None`."""

    def compare(x: Any, y: Any) -> Any:
        if y is None:
            return if_unlike
        if not isinstance(x, Dense):
            return op(x, y)
        pair = to_pair(x, y)
        try:
            return op(*pair)
        except ShapeError:
            return to_tensor(if_unlike)

    return compare


def logical(op: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    def combine(x: Any, y: Any) -> Any:
        if getattr(x, "dtype", None) != dtypes.bool and getattr(y, "dtype", None) != dtypes.bool:
            raise TypeError("&, | and ^ take only tensors of bool, since Piton has no bitwise ops")
        return op(x, y)

    return combine


BINARY: dict[str, Callable[[Any, Any], Any]] = {
    "+": _regular.add,
    "-": _regular.subtract,
    "*": _regular.multiply,
    "/": _regular.truediv,
    "//": _regular.floordiv,
    "%": _regular.floormod,
    "**": _math.pow,
    "@": matmul,
    "&": logical(_regular.logical_and),
    "|": logical(_regular.logical_or),
    "^": logical(_regular.not_equal),
    "<": _regular.less,
    "<=": _regular.less_equal,
    ">": _regular.greater,
    ">=": _regular.greater_equal,
    "==": comparison(_regular.equal, False),
    "!=": comparison(_regular.not_equal, True),
}
UNARY: dict[str, Callable[[Any], Any]] = {
    "-": _regular.negative,
    "~": _regular.logical_not,
    "abs": _regular.abs,
}

"""TensorFlow's `linalg`."""

from typing import Any

from . import _regular
from ._convert import to_pair, to_tensor
from ._creation import eye
from ._linalg import eig, eigvals, einsum, matmul, norm, tensordot
from ._math import add_n
from ._missing import refuse_missing
from ._shaping import expand_dims, squeeze, transpose
from ._tensor import Tensor
from .nn import l2_normalize

__all__ = [
    "eig", "eigvals", "einsum", "eye", "global_norm", "l2_normalize", "matmul", "matrix_transpose",
    "matvec", "norm", "tensordot", "trace",
]  # fmt: skip
__getattr__ = refuse_missing(__name__)


def matrix_transpose(a: Any, name: str = "matrix_transpose", conjugate: bool = False) -> Tensor:
    """Swap the last two axes."""
    x = to_tensor(a)
    if x.ndim < 2:
        raise ValueError(f"a matrix has two axes or more, and not the shape {x.shape}")
    return transpose(x, [*range(x.ndim - 2), x.ndim - 1, x.ndim - 2], conjugate)


def matvec(
    a: Any, b: Any, transpose_a: bool = False, adjoint_a: bool = False, name: str | None = None
) -> Tensor:
    """Multiply matrices by vectors."""
    x, y = to_pair(a, b)
    return squeeze(matmul(x, expand_dims(y, -1), transpose_a, adjoint_a=adjoint_a), -1)


def trace(x: Any, name: str | None = None) -> Tensor:
    """Add the diagonal of each square matrix."""
    return einsum("...ii->...", x)


def global_norm(t_list: Any, name: str | None = None) -> Any:
    """Give the 2-norm of all elements of some tensors."""
    squares = [_regular.reduce_sum(_regular.square(x)) for x in t_list if x is not None]
    return _regular.sqrt(add_n(squares))

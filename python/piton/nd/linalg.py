"""TensorFlow's `linalg`."""

from typing import Any

from . import _regular
from ._convert import to_pair, to_tensor
from ._creation import eye
from ._creation import range as tensor_range
from ._indexing import where
from ._linalg import eig, eigvals, einsum, matmul, norm, tensordot
from ._math import add_n, cast
from ._missing import refuse_missing
from ._shaping import expand_dims, shape, squeeze, transpose
from ._tensor import Tensor
from .errors import ShapeError
from .nn import l2_normalize

__all__ = [
    "band_part", "diag", "diag_part", "eig", "eigvals", "einsum", "eye", "global_norm",
    "l2_normalize", "matmul", "matrix_transpose", "matvec", "norm", "tensordot", "trace",
]  # fmt: skip
__getattr__ = refuse_missing(__name__)


def matrix_transpose(a: Any, name: str = "matrix_transpose", conjugate: bool = False) -> Tensor:
    """Swap the last two axes."""
    x = matrices(a)
    return transpose(x, [*range(x.ndim - 2), x.ndim - 1, x.ndim - 2], conjugate)


def matvec(
    a: Any, b: Any, transpose_a: bool = False, adjoint_a: bool = False, name: str | None = None
) -> Tensor:
    """Multiply matrices by vectors."""
    x, y = to_pair(a, b)
    return squeeze(matmul(x, expand_dims(y, -1), transpose_a, adjoint_a=adjoint_a), -1)


def trace(x: Any, name: str | None = None) -> Tensor:
    """Add the diagonal of each matrix."""
    total: Tensor = _regular.reduce_sum(diag_part(x), -1)
    return total


def matrices(value: Any) -> Tensor:
    x = to_tensor(value)
    if x.ndim < 2:
        raise ShapeError(f"a matrix has two axes or more, and not the shape {x.shape}")
    return x


def diag_part(input: Any, name: str = "diag_part") -> Tensor:
    """Give the diagonal of each matrix."""
    x = matrices(input)
    length = _regular.minimum(shape(x)[-2], shape(x)[-1])
    return einsum("...ii->...i", x[..., :length, :length])


def diag(diagonal: Any, name: str = "diag") -> Tensor:
    """Give a square matrix for each vector, with that on its diagonal."""
    x = to_tensor(diagonal)
    return where(eye(shape(x)[-1], dtype="bool"), x[..., None], 0)


def band_part(input: Any, num_lower: Any, num_upper: Any, name: str | None = None) -> Tensor:
    """Keep so many diagonals below and above the main one, or all for a negative number."""
    x = matrices(input)
    below = tensor_range(shape(x)[-2])[:, None] - tensor_range(shape(x)[-1])
    lower, upper = (cast(count, "int32") for count in (num_lower, num_upper))
    return where(((lower < 0) | (below <= lower)) & ((upper < 0) | (-below <= upper)), x, 0)


def global_norm(t_list: Any, name: str | None = None) -> Any:
    """Give the 2-norm of all elements of some tensors."""
    squares = [_regular.reduce_sum(_regular.square(x)) for x in t_list if x is not None]
    return _regular.sqrt(add_n(squares))

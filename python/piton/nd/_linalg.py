"""Products, norms and eigenvalues."""

import math
from typing import Any

from ._convert import to_int, to_ints, to_pair, to_python, to_tensor, to_tensors
from ._operators import primitive
from ._recording import record, record_all
from ._tensor import Tensor

__all__ = ["eig", "eigvals", "einsum", "matmul", "norm", "tensordot"]

MATMUL = primitive("matmul")


def matmul(
    a: Any,
    b: Any,
    transpose_a: bool = False,
    transpose_b: bool = False,
    adjoint_a: bool = False,
    adjoint_b: bool = False,
    a_is_sparse: bool = False,
    b_is_sparse: bool = False,
    output_type: Any = None,
    name: str | None = None,
) -> Tensor:
    """Multiply matrices. Their leading axes broadcast."""
    if a_is_sparse or b_is_sparse:
        raise ValueError("Piton takes no hint of sparsity; use sparse.sparse_dense_matmul")
    x, y = to_pair(a, b)
    if output_type is not None and x.dtype != output_type:
        raise ValueError("a product has the type of its operands; cast them to output_type first")
    if not (transpose_a or transpose_b or adjoint_a or adjoint_b):
        return record(MATMUL, x, y)
    operator = primitive(
        "matmul",
        transpose_a=bool(transpose_a) or None,
        transpose_b=bool(transpose_b) or None,
        adjoint_a=bool(adjoint_a) or None,
        adjoint_b=bool(adjoint_b) or None,
    )
    return record(operator, x, y)


def tensordot(a: Any, b: Any, axes: Any, name: str | None = None) -> Tensor:
    """Sum products over pairs of axes: two lists of them, or a's last n with b's first n."""
    axes = to_python(axes)
    if isinstance(axes, list | tuple):
        if len(axes) != 2:
            raise ValueError("axes is a number, or one list of axes for each tensor")
        operator = primitive("tensordot", a_axes=to_ints(axes[0]), b_axes=to_ints(axes[1]))
    else:
        operator = primitive("tensordot", axes=to_int(axes))
    return record(operator, *to_pair(a, b))


def einsum(equation: str, *inputs: Any, name: str | None = None) -> Tensor:
    """Sum products, in Einstein's notation. Piton chooses the order of the products."""
    return record(primitive("einsum", equation=equation.replace(" ", "")), *to_tensors(inputs))


def norm(
    tensor: Any,
    ord: Any = "euclidean",
    axis: Any = None,
    keepdims: bool | None = None,
    name: str | None = None,
) -> Tensor:
    """Give a vector norm over one axis or all, or a matrix norm over two."""
    if not isinstance(ord, str):
        number = float(ord)
        ord = "inf" if number == math.inf else repr(int(number) if number.is_integer() else number)
    operator = primitive("norm", ord=ord, axis=to_ints(axis), keepdims=bool(keepdims) or None)
    return record(operator, to_tensor(tensor))


def eig(tensor: Any, name: str | None = None) -> tuple[Tensor, Tensor]:
    """Give the eigenvalues of square matrices, in any order, and the eigenvectors as columns."""
    values, vectors = record_all(primitive("eig"), to_tensor(tensor))
    return values, vectors


def eigvals(tensor: Any, name: str | None = None) -> Tensor:
    """Give the eigenvalues of square matrices, in any order."""
    return record(primitive("eigvals"), to_tensor(tensor))

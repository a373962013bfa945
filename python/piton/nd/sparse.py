"""TensorFlow's `sparse`: the stored entries of a tensor."""

from collections.abc import Callable, Sequence
from typing import Any

from . import _dtypes as dtypes
from ._composite import Composite, part_types, record_on_parts
from ._convert import to_index, to_ints, to_tensor
from ._dtypes import DType
from ._graph import Result
from ._indexing import gather, gather_nd
from ._missing import refuse_missing
from ._nest import flatten, map_structure
from ._operators import primitive
from ._recording import record, record_all
from ._shapes import TensorShape
from ._shaping import broadcast_to, reshape, shape, stack
from ._tensor import Operators, Tensor
from ._types import sizes_text
from .errors import DTypeError, ShapeError

__all__ = [
    "SparseTensor", "add", "from_dense", "map_values", "reduce_sum", "reorder",
    "sparse_dense_matmul", "to_dense", "transpose",
]  # fmt: skip
__getattr__ = refuse_missing(__name__)

# These take 0 to 0, so the entries that are not stored stay so.
KEEP_ZEROS = {"abs", "cast", "erf", "identity", "negative", "sign", "sqrt", "square", "tanh"}
KEEP_ZEROS |= {"multiply", "divide", "truediv", "stop_gradient", "zeros_like"}


class SparseTensor(Composite, Operators):
    """Coordinates, a value for each, and a shape. Ops check them, and take any order."""

    def __init__(self, indices: Any, values: Any, dense_shape: Any) -> None:
        self.values = to_tensor(values)
        self.dense_shape = to_index(dense_shape, dtypes.int64)
        self.indices = to_tensor(indices, dtypes.int64)
        if self.indices.dtype is not dtypes.int64 or self.dense_shape.dtype is not dtypes.int64:
            raise DTypeError(
                "the indices and the dense_shape of a SparseTensor are int64; use cast"
            )
        if self.indices.ndim == 1 and self.indices.shape[0] == 0 and self.dense_shape.ndim == 1:
            self.indices = reshape(self.indices, [0, len(self.dense_shape)])
        counts = [x._type.sizes for x in (self.values, self.dense_shape)]
        if [len(one) for one in counts] != [1, 1] or not TensorShape(
            self.indices._type.sizes
        ).is_compatible_with(counts[0] + counts[1]):
            raise ShapeError(
                f"indices of the shape {self.indices.shape} do not go with values of "
                f"{self.values.shape} and a dense_shape of {self.dense_shape.shape}"
            )

    @classmethod
    def _from_parts(cls, parts: Sequence[Tensor]) -> "SparseTensor":
        return cls(*parts)

    def _parts(self) -> list[Tensor]:
        return [self.indices, self.values, self.dense_shape]

    def _traced_parts(self) -> list[Result]:
        indices, values, sizes = part_types(self._type_text())
        return [(indices, None), (values, None), (sizes, self.dense_shape._known)]

    def _dense_shape(self) -> Tensor:
        return self.dense_shape

    def _size(self) -> Tensor:
        return record(primitive("reduce_prod"), self.dense_shape)

    def _type_text(self) -> str:
        return f"!nd.sparse<{sizes_text(tuple(self.shape))}{self.dtype.element}>"

    @property
    def dtype(self) -> DType:
        return self.values.dtype

    @property
    def shape(self) -> TensorShape:
        return TensorShape(self.dense_shape._known or [None] * len(self.dense_shape))

    def get_shape(self) -> TensorShape:
        return self.shape

    def with_values(self, new_values: Any) -> "SparseTensor":
        """Give the same entries with other values."""
        return SparseTensor(self.indices, new_values, self.dense_shape)

    def _map_elements(self, name: str, function: Callable[[Tensor], Tensor]) -> "SparseTensor":
        if name not in KEEP_ZEROS:
            raise TypeError(f"{name} takes no SparseTensor; use sparse.to_dense, add or map_values")
        return self.with_values(function(self.values))

    def _elements_for(self, other: Any) -> Any:
        if other is self:
            return self.values
        x = to_tensor(other, self.dtype)
        return gather_nd(broadcast_to(x, self.dense_shape), self.indices) if x.ndim else x

    def __rtruediv__(self, other: object) -> Any:
        return NotImplemented

    def __eq__(self, other: object) -> bool:
        return self is other

    def __ne__(self, other: object) -> bool:
        return self is not other

    __hash__ = object.__hash__

    def __repr__(self) -> str:
        return (
            f"SparseTensor(indices={self.indices!s}, values={self.values!s}, "
            f"dense_shape={self.dense_shape!s})"
        )


def checked(x: Any) -> SparseTensor:
    if not isinstance(x, SparseTensor):
        raise TypeError(f"this takes a SparseTensor, and not a {type(x).__name__}")
    return x


def from_dense(tensor: Any, name: str | None = None) -> SparseTensor:
    """Store the elements that are not zero."""
    x = to_tensor(tensor)
    indices, values, _ = record_on_parts(primitive("sparse_from_dense"), x)
    return SparseTensor(indices, values, shape(x, dtypes.int64))


def to_dense(
    sp_input: Any, default_value: Any = None, validate_indices: bool = True, name: str | None = None
) -> Tensor:
    """Fill in the elements that are not stored. The indices are always checked."""
    x = checked(sp_input)
    filler = [] if default_value is None else [to_tensor(default_value, x.dtype)]
    return record_on_parts(primitive("sparse_to_dense"), x, *filler)[0]


def reorder(sp_input: Any, name: str | None = None) -> SparseTensor:
    """Put the entries in row-major order."""
    x = checked(sp_input)
    indices, values, _ = record_on_parts(primitive("sparse_from_parts"), *x._parts())
    return SparseTensor(indices, values, x.dense_shape)


def transpose(sp_input: Any, perm: Any = None, name: str | None = None) -> SparseTensor:
    """Reorder the axes, by default in reverse."""
    x = checked(sp_input)
    axes = list(range(len(x.shape)))
    order = axes[::-1] if perm is None else list(to_ints(perm) or ())
    if sorted(order) != axes:
        raise ShapeError(f"{order} is no order of the axes of a tensor of rank {len(axes)}")
    sizes = stack([x.dense_shape[axis] for axis in order])
    return reorder(SparseTensor(gather(x.indices, order, axis=1), x.values, sizes))


def add(a: Any, b: Any, threshold: Any = 0) -> Any:
    """Add two tensors of one shape. The sum is sparse if both are."""
    if threshold:
        raise ValueError("Piton keeps every entry of a sum; leave threshold out")
    first, second = (a, b) if isinstance(a, SparseTensor) else (checked(b), a)
    if not isinstance(second, SparseTensor):
        return record_on_parts(primitive("sparse_add"), first, to_tensor(second, first.dtype))[0]
    indices, values, _ = record_on_parts(primitive("sparse_add"), first, second)
    return SparseTensor(indices, values, first.dense_shape)


def reduce_sum(
    sp_input: Any,
    axis: Any = None,
    keepdims: bool | None = None,
    output_is_sparse: bool = False,
    name: str | None = None,
) -> Tensor:
    """Add along axes, and give a dense tensor."""
    if output_is_sparse:
        raise ValueError("Piton gives only a dense sum; use from_dense on it")
    operator = primitive("sparse_reduce_sum", axis=to_ints(axis), keepdims=bool(keepdims))
    return record_on_parts(operator, checked(sp_input))[0]


def sparse_dense_matmul(
    sp_a: Any, b: Any, adjoint_a: bool = False, adjoint_b: bool = False, name: str | None = None
) -> Tensor:
    """Multiply two matrices, of which one is sparse."""
    if isinstance(b, SparseTensor) and not isinstance(sp_a, SparseTensor):
        turned = sparse_dense_matmul(b, sp_a, not adjoint_b, not adjoint_a)
        return record_all(primitive("transpose"), turned)[0]
    operator = primitive(
        "sparse_dense_matmul", adjoint_a=bool(adjoint_a), adjoint_b=bool(adjoint_b)
    )
    return record_on_parts(operator, checked(sp_a), to_tensor(b, sp_a.dtype))[0]


def map_values(op: Callable[..., Any], *args: Any, **kwargs: Any) -> SparseTensor:
    """Call a function with the values in place of each sparse tensor. All have the same entries."""
    every = [x for x in flatten((args, kwargs)) if isinstance(x, SparseTensor)]
    if not every:
        raise ValueError("map_values needs a SparseTensor among its arguments")
    for other in every[1:]:
        operator = primitive("assert_equal", message="the entries of two sparse tensors differ")
        record_all(operator, every[0].indices, other.indices)
    args, kwargs = map_structure(
        lambda x: x.values if isinstance(x, SparseTensor) else x, (args, kwargs)
    )
    return every[0].with_values(op(*args, **kwargs))


def edit_distance(
    hypothesis: Any, truth: Any, normalize: bool = True, name: str = "edit_distance"
) -> Tensor:
    """Give the Levenshtein distances between the sequences along the last axis."""
    operator = primitive("edit_distance", normalize=bool(normalize))
    return record_on_parts(operator, checked(hypothesis), checked(truth))[0]

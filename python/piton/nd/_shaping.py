"""The ops that measure, reshape, join and split tensors."""

from typing import Any

from . import _dtypes as dtypes
from ._composite import Composite
from ._convert import (
    MOST_OPERANDS,
    first_tensor_in,
    join,
    to_index,
    to_int,
    to_ints,
    to_shape,
    to_tensor,
    to_tensors,
)
from ._dtypes import as_dtype
from ._families import unary
from ._math import conj
from ._operators import IDENTITY, STOP_GRADIENT, primitive
from ._recording import STATE, is_tracing, record, record_all, twin, with_type
from ._shapes import TensorShape
from ._tensor import Tensor
from ._types import TensorType, tensor_type
from .errors import ShapeError

__all__ = [
    "broadcast_to", "concat", "ensure_shape", "expand_dims", "identity", "pad", "rank", "repeat",
    "reshape", "reverse", "shape", "size", "split", "squeeze", "stack", "stop_gradient", "tile",
    "transpose", "unstack",
]  # fmt: skip


def identity(input: Any, name: str | None = None) -> Any:
    """Give a tensor with the same elements. Of a variable, they are those that it holds now."""
    return unary(IDENTITY, input)


def stop_gradient(input: Any, name: str | None = None) -> Any:
    """Give the same elements, and let no gradient through."""
    return unary(STOP_GRADIENT, input)


def shape(input: Any, out_type: Any = None, name: str | None = None) -> Tensor:
    """Give the sizes, as a vector."""
    dtype = as_dtype(out_type or dtypes.int32)
    if isinstance(input, Composite):
        return record(primitive("cast", dtype), input._dense_shape())
    return record(primitive("shape", dtype), to_tensor(input))


def size(input: Any, out_type: Any = None, name: str | None = None) -> Tensor:
    """Give the number of elements."""
    dtype = as_dtype(out_type or dtypes.int32)
    if isinstance(input, Composite):
        return record(primitive("cast", dtype), input._size())
    return record(primitive("size", dtype), to_tensor(input))


def rank(input: Any, name: str | None = None) -> Tensor:
    """Give the number of axes."""
    if isinstance(input, Composite):
        return to_index(len(input.shape))
    return record(primitive("rank", dtypes.int32), to_tensor(input))


def narrowed_type(x: Tensor, shape: Any) -> TensorType:
    wanted = TensorShape(shape)
    if not wanted.is_compatible_with(x.shape):
        raise ShapeError(f"a tensor of the shape {x.shape} cannot have the shape {wanted}")
    pairs = zip(x.shape, wanted or x.shape, strict=True)
    return tensor_type(x.dtype, tuple(new if own is None else own for own, new in pairs))


def ensure_shape(x: Any, shape: Any, name: str | None = None) -> Tensor:
    """Give the tensor with these sizes, which are checked at run time if need be."""
    x = to_tensor(x)
    if trace := STATE.context.trace:
        trace.correct_guess(x, TensorShape(shape))
    return with_type(x, narrowed_type(x, shape))


def set_shape(x: Tensor, shape: Any) -> None:
    if trace := STATE.context.trace:
        trace.correct_guess(x, TensorShape(shape))
    type = narrowed_type(x, shape)
    if type != x._type:
        if any(tape.is_watching(x) for tape in STATE.context.tapes):
            raise ValueError(
                "a tape has recorded this tensor; use ensure_shape, which gives a new one"
            )
        checked = with_type(twin(x), type)
        x._type, x._owner, x._index = type, checked._owner, checked._index


def reshape(tensor: Any, shape: Any, name: str | None = None) -> Tensor:
    """See the elements in another shape. One size may be -1, for the rest."""
    return record(primitive("reshape"), to_tensor(tensor), to_shape(shape))


def expand_dims(input: Any, axis: Any, name: str | None = None) -> Tensor:
    """Add an axis of size 1."""
    (only,) = to_ints(axis) or ()
    return record(primitive("expand_dims", axis=only), to_tensor(input))


def squeeze(input: Any, axis: Any = None, name: str | None = None) -> Tensor:
    """Drop some axes of size 1, or all. Without `axis`, a size that is `None` must not be 1."""
    x = to_tensor(input)
    axes = to_ints(axis) or None
    if axes is None:
        axes = tuple(position for position, size in enumerate(x.shape) if size == 1)
        for position in [position for position, size in enumerate(x.shape) if size is None]:
            message = f"squeeze finds only at run time that axis {position} has size 1; give axis"
            record_all(primitive("assert", message=message), shape(x)[position] != 1)
        if not axes:
            return record(IDENTITY, x)
    return record(primitive("squeeze", axis=axes), x)


def transpose(a: Any, perm: Any = None, conjugate: bool = False, name: str = "transpose") -> Tensor:
    """Reorder the axes, by default in reverse."""
    x = conj(a) if conjugate else to_tensor(a)
    axes = to_ints(perm)
    order = axes and tuple(axis + x.ndim if -x.ndim <= axis < 0 else axis for axis in axes)
    return record(primitive("transpose", perm=order), x)


def broadcast_to(input: Any, shape: Any, name: str | None = None) -> Tensor:
    """Stretch a tensor to a shape."""
    return record(primitive("broadcast_to"), to_tensor(input), to_shape(shape))


def parts_of(values: Any) -> list[Tensor]:
    parts = to_tensors(values)
    if not parts:
        raise ShapeError("there are no tensors to join")
    return parts


def concat(values: Any, axis: Any, name: str = "concat") -> Tensor:
    """Join tensors along an axis."""
    if not isinstance(values, list | tuple):
        return record(IDENTITY, to_tensor(values))
    return join("concat", parts_of(values), to_int(axis))


def stack(values: Any, axis: Any = 0, name: str = "stack") -> Tensor:
    """Join tensors of one shape along a new axis."""
    if axis == 0 and (not isinstance(values, list | tuple) or first_tensor_in(values) is None):
        return to_tensor(values)
    return join("stack", parts_of(values), to_int(axis))


def split(
    value: Any, num_or_size_splits: Any, axis: Any = 0, num: int | None = None, name: str = "split"
) -> list[Tensor]:
    """Cut a tensor into so many equal pieces, or into pieces of these sizes. One may be -1."""
    x, sizes = to_tensor(value), to_index(num_or_size_splits)
    count = len(sizes) if sizes.ndim else to_int(sizes)
    if count < 1 or num not in (None, count):
        raise ShapeError(f"split cannot give {count if num is None else num} pieces here")
    operator = primitive("split", *[x.dtype] * count, axis=to_int(axis))
    return record_all(operator, x, *([sizes] if sizes.ndim else []))


def unstack(
    value: Any, num: int | None = None, axis: Any = 0, name: str = "unstack"
) -> list[Tensor]:
    """Give the slices along an axis."""
    x, axis = to_tensor(value), to_int(axis)
    if not -x.ndim <= axis < x.ndim:
        raise ShapeError(f"a tensor of rank {x.ndim} has no axis {axis}")
    count = x.shape[axis] if num is None else num
    if count is None:
        raise ShapeError("the size of this axis is known only at run time; give it as num")
    # One op with so many results would be compiled for each count.
    if count > MOST_OPERANDS and count == x.shape[axis] and not is_tracing():
        return [x[(*[slice(None)] * (axis % x.ndim), at)] for at in range(count)]
    return [squeeze(piece, axis) for piece in split(x, [1] * count, axis)] if count else []


def reverse(tensor: Any, axis: Any, name: str | None = None) -> Tensor:
    """Reverse the order along some axes."""
    x, axes = to_tensor(tensor), to_ints(axis) or ()
    steps = [
        -1 if position in axes or position - x.ndim in axes else 1 for position in range(x.ndim)
    ]
    if steps.count(-1) != len(axes):
        raise ShapeError(f"{list(axes)} are not distinct axes of a tensor of rank {x.ndim}")
    return x[tuple(slice(None, None, step) for step in steps)]


def tile(input: Any, multiples: Any, name: str | None = None) -> Tensor:
    """Repeat the whole tensor along each axis."""
    return record(primitive("tile"), to_tensor(input), to_index(multiples))


def repeat(input: Any, repeats: Any, axis: Any = None, name: str | None = None) -> Tensor:
    """Repeat each slice along an axis. Without one, the tensor is flattened."""
    operator = primitive("repeat", axis=None if axis is None else to_int(axis))
    return record(operator, to_tensor(input), to_index(repeats))


def pad(
    tensor: Any,
    paddings: Any,
    mode: str = "CONSTANT",
    constant_values: Any = 0,
    name: str | None = None,
) -> Tensor:
    """Add elements before and after each axis. The other modes are `REFLECT` and `SYMMETRIC`."""
    x = to_tensor(tensor)
    # By their text, since -0.0 equals 0.
    is_default = type(constant_values) in (int, float) and str(constant_values) in ("0", "0.0")
    if not is_default and mode.upper() != "CONSTANT":
        raise ValueError(f"the mode {mode} has no use for constant_values")
    filler = [] if is_default else [to_tensor(constant_values, x.dtype)]
    return record(primitive("pad", mode=mode.upper()), x, to_index(paddings), *filler)

"""`Tensor`, and what it shares with `Variable`."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from .._calls import Identity
from .._operand import Operand
from . import _dtypes as dtypes
from ._dtypes import DType
from ._literals import Array
from ._missing import lacking
from ._shapes import TensorShape
from ._types import TensorType

if TYPE_CHECKING:
    from ._graph import Owner

__all__ = ["Tensor"]

# What is known of the elements while ops are recorded, in row-major order.
Known = tuple[Any, ...]


def forward(name: str) -> Callable[[Any, Any], Any]:
    return lambda self, other: _operations.BINARY[name](self, other)


def reflected(name: str) -> Callable[[Any, Any], Any]:
    return lambda self, other: _operations.BINARY[name](other, self)


class Operators:
    """Python's operators, for every kind of tensor."""

    __slots__ = ()
    # NumPy's arrays then leave the operator to the tensor.
    __array_priority__ = 100

    __add__, __radd__ = forward("+"), reflected("+")
    __sub__, __rsub__ = forward("-"), reflected("-")
    __mul__, __rmul__ = forward("*"), reflected("*")
    __truediv__, __rtruediv__ = forward("/"), reflected("/")
    __floordiv__, __rfloordiv__ = forward("//"), reflected("//")
    __mod__, __rmod__ = forward("%"), reflected("%")
    __pow__, __rpow__ = forward("**"), reflected("**")
    __matmul__, __rmatmul__ = forward("@"), reflected("@")
    __and__, __rand__ = forward("&"), reflected("&")
    __or__, __ror__ = forward("|"), reflected("|")
    __xor__, __rxor__ = forward("^"), reflected("^")
    __lt__, __le__, __gt__, __ge__ = forward("<"), forward("<="), forward(">"), forward(">=")

    def __eq__(self, other: object) -> Any:
        return _operations.BINARY["=="](self, other)

    def __ne__(self, other: object) -> Any:
        return _operations.BINARY["!="](self, other)

    def __neg__(self) -> Any:
        return _operations.UNARY["-"](self)

    def __invert__(self) -> Any:
        return _operations.UNARY["~"](self)

    def __abs__(self) -> Any:
        return _operations.UNARY["abs"](self)


class Reference(Identity):
    """Stands for one tensor or variable in a set, or as a key."""

    def deref(self) -> Any:
        return self._target


class Dense(Operators, Operand):
    """A tensor or a variable."""

    __slots__ = ()

    def _read(self) -> "Tensor":
        raise NotImplementedError

    def _look(self) -> Array:
        """The elements, which must not be changed."""
        raise NotImplementedError

    def _latest_type(self) -> TensorType:
        raise NotImplementedError

    @property
    def dtype(self) -> DType:
        raise NotImplementedError

    @property
    def shape(self) -> TensorShape:
        return TensorShape(self._latest_type().sizes)

    def get_shape(self) -> TensorShape:
        return self.shape

    @property
    def ndim(self) -> int:
        return len(self._latest_type().sizes)

    def numpy(self) -> Any:
        """Give a copy of the elements: an array, or for rank 0 a NumPy scalar or bytes."""
        return self.asnumpy()[()] if self.ndim == 0 else self.asnumpy()

    def asnumpy(self) -> Array:
        """Give a copy of the elements as an array, as MindSpore does."""
        return self._look().astype(self.dtype.storage)

    def ref(self) -> Reference:
        return Reference(self)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        if copy is False:
            raise ValueError("a tensor never changes, so NumPy can only have a copy of it")
        return self._look().astype(dtype or self.dtype.storage)

    def __dlpack__(self, **options: Any) -> Any:
        if self.dtype is dtypes.bfloat16 or self.dtype is dtypes.string:
            raise BufferError(f"a tensor of {self.dtype.name} cannot be exported; use numpy()")
        return self.asnumpy().__dlpack__(**options)

    def __dlpack_device__(self) -> tuple[int, int]:
        return np.empty(0).__dlpack_device__()

    def _item(self) -> Any:
        array = self._look()
        if array.size != 1:
            raise TypeError(f"a tensor of the shape {array.shape} is not one number")
        return array.item()

    def __bool__(self) -> bool:
        return bool(self._look())

    def __int__(self) -> int:
        return int(self._item())

    def __float__(self) -> float:
        return float(self._item())

    def __complex__(self) -> complex:
        return complex(self._item())

    def __round__(self) -> "Tensor":
        return _recording.record(_regular.ROUND, self._read())

    def __index__(self) -> int:
        if not self.dtype.is_integer or self.ndim != 0:
            raise TypeError("only an integer tensor of rank 0 can be an index")
        return int(self)

    def __len__(self) -> int:
        sizes = self._latest_type().sizes
        if not sizes:
            raise TypeError("a tensor of rank 0 has no length")
        if sizes[0] is None:
            raise TypeError("this length is known only at run time; use shape(x)[0]")
        return sizes[0]

    def __iter__(self) -> Iterator["Tensor"]:
        x = self._read()
        return (x[row] for row in range(len(x)))

    def __getitem__(self, key: Any) -> "Tensor":
        return _indexing.subscript(self._read(), key)

    def __format__(self, spec: str) -> str:
        return format(self.numpy(), spec) if _recording.can_look(self) else repr(self)

    def _launch_kernel(self, kernel: Any, blocks: int, args: tuple[Any, ...]) -> Any:
        return _kernels.launch(kernel, blocks, args)


@lacking("device", "eval", "name", "op")
class Tensor(Dense):
    """An array that never changes. Its elements are computed when they are first looked at."""

    # Until then, and for good in a `function`, it is the value `_index` of a graph, its `_owner`.
    __slots__ = ("__weakref__", "_array", "_index", "_known", "_owner", "_type", "assign")
    _type: TensorType
    _array: Array
    _owner: "Owner | None"
    _index: int
    _known: Known | None
    # Only a part of a variable, such as `v[0]`, has it.
    assign: Callable[[Any], Any]

    def __init__(self, input_data: Any, dtype: Any = None) -> None:
        """This is MindSpore's constructor, where Python's integers become `int64`."""
        made = _creation.as_in_mindspore(input_data, dtype)
        self._array, self._type = made._look(), made._type
        self._owner = self._known = None

    def _read(self) -> "Tensor":
        return self

    def _look(self) -> Array:
        if self._owner is not None:
            self._owner.evaluate(self)
        return self._array

    def _latest_type(self) -> TensorType:
        if not self._type.is_static and _recording.can_look(self):
            self._look()
        return self._type

    @property
    def dtype(self) -> DType:
        return self._type.dtype

    @property
    def ndim(self) -> int:
        return len(self._type.sizes)

    def set_shape(self, shape: Any) -> None:
        """State sizes that are otherwise known only at run time, where they are checked."""
        _shaping.set_shape(self, shape)

    def __reduce__(self) -> tuple[Any, ...]:
        return _creation.constant, (self.asnumpy(), self.dtype)

    def __repr__(self) -> str:
        if not _recording.can_look(self):
            return f"<tf.Tensor shape={self.shape} dtype={self.dtype.name}>"
        shown = elements_text(self, repr)
        return f"<tf.Tensor: shape={self.shape}, dtype={self.dtype.name}, numpy={shown}>"

    def __str__(self) -> str:
        if not _recording.can_look(self):
            return f"Tensor(shape={self.shape}, dtype={self.dtype.name})"
        return f"tf.Tensor({elements_text(self, str)}, shape={self.shape}, dtype={self.dtype.name})"


def elements_text(x: Dense, show: Callable[[object], str]) -> str:
    text = show(x.numpy()) if x.ndim else str(x.numpy())
    return f"\n{text}" if "\n" in text else text


def computed(type: TensorType, array: Array, known: Known | None = None) -> Tensor:
    """It takes the array over."""
    made: Tensor = object.__new__(Tensor)
    made._type, made._array, made._owner, made._known = type, array, None, known
    return made


def from_known(type: TensorType, known: Known) -> Tensor:
    sizes: Any = type.sizes
    return computed(type, np.array(known, type.dtype.storage).reshape(sizes), known)


def recorded(type: TensorType, owner: "Owner", index: int, known: Known | None = None) -> Tensor:
    made: Tensor = object.__new__(Tensor)
    made._type, made._owner, made._index, made._known = type, owner, index, known
    return made


# The methods above are made of ops, whose modules need these classes first.
from . import _creation, _indexing, _kernels, _operations, _recording, _regular, _shaping  # noqa: E402

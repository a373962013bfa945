"""`Variable`."""

import functools
import itertools
from typing import Any

from .. import _flow
from .._locks import ProcessLock
from . import _regular
from ._convert import to_tensor
from ._creation import convert_to_tensor
from ._dtypes import DType
from ._indexing import (
    positions_in,
    replaced,
    tensor_scatter_nd_add,
    tensor_scatter_nd_sub,
    tensor_scatter_nd_update,
)
from ._literals import Array
from ._missing import lacking
from ._operators import IDENTITY, STOP_GRADIENT, primitive
from ._recording import STATE, is_tracing, record, twin, with_type
from ._shapes import TensorShape
from ._shaping import broadcast_to
from ._shaping import shape as shape_of
from ._tensor import Dense, Tensor, elements_text
from ._types import TensorType
from .errors import DTypeError, ShapeError

__all__ = ["Variable"]

# An update reads a variable and then writes it, and no other thread may come in between.
UPDATES = ProcessLock()
NUMBERS = itertools.count()


@lacking("constraint", "device", "scatter_add", "scatter_sub", "scatter_update", "sparse_read")
class Variable(Dense):
    """A tensor that can be assigned. Its shape and its element type never change."""

    def __init__(
        self,
        initial_value: Any,
        trainable: bool | None = None,
        validate_shape: bool = True,
        *,
        name: str | None = None,
        dtype: Any = None,
        shape: Any = None,
    ) -> None:
        trace = STATE.context.trace
        given = _flow.callee(initial_value)() if callable(initial_value) else initial_value
        x = convert_to_tensor(given, dtype)
        x = trace.initial_contents(x) if trace else x
        if not validate_shape or (shape is not None and x.shape != TensorShape(shape)):
            raise ValueError(f"a variable always has the shape of its initial value, {x.shape}")
        self._held_type = x._latest_type()
        self._store(x)
        # It stands for the variable on tapes, and has no elements.
        self._anchor: Tensor = object.__new__(Tensor)
        self._anchor._type = self._held_type
        self._trainable = trainable is None or bool(trainable)
        self._number = next(NUMBERS)
        self._name = f"{name or 'Variable'}:0"

    def _store(self, x: Tensor) -> None:
        self._contents = twin(x)
        self._contents._known = None

    def _read(self) -> Tensor:
        context = STATE.context
        if context.trace:
            slot = context.trace.slot_of(self)
            current, anchor = slot.contents, slot.anchor
        elif context.tapes:
            current, anchor = self._contents, self._anchor
        else:
            return self._contents
        for tape in context.tapes:
            tape.note_read(self, anchor)
        # The compiler differentiates branches and loops, so it must see where the gradient goes.
        if context.trace and current is not anchor and self.dtype.is_floating:
            return record(primitive("straight_through"), current, anchor)
        if context.trace and current is not anchor and self.dtype.is_complex:
            return record(STOP_GRADIENT, current)
        made = twin(current)
        for tape in context.tapes:
            tape.note(IDENTITY, [anchor], [made], ())
        return made

    def _look(self) -> Array:
        return (self._read() if is_tracing() else self._contents)._look()

    def _latest_type(self) -> TensorType:
        return self._held_type

    @property
    def dtype(self) -> DType:
        return self._held_type.dtype

    @property
    def name(self) -> str:
        return self._name

    @property
    def trainable(self) -> bool:
        return self._trainable

    def read_value(self) -> Tensor:
        """Give what it holds now, which later assignments do not change."""
        return self._read()

    value = read_value

    def _checked(self, value: Any) -> Tensor:
        x, own = to_tensor(value, self.dtype), self._held_type
        if x._type == own:
            return x
        if x.dtype is not own.dtype:
            raise DTypeError(f"a variable of {own.dtype.name} cannot take {x.dtype.name}; use cast")
        if not x._latest_type().covers(own):
            raise ShapeError(
                f"a variable of the shape {self.shape} cannot take the shape {x.shape}"
            )
        return with_type(x, own)

    def _write(self, x: Tensor, read_value: bool) -> "Variable | None":
        if trace := STATE.context.trace:
            _flow.changing(trace.slot_of(self)).contents = x
        else:
            self._store(x)
        return self if read_value else None

    def assign(
        self,
        value: Any,
        use_locking: bool = False,
        name: str | None = None,
        read_value: bool = True,
    ) -> Any:
        """Set it to a value of its own shape. Every assignment is atomic."""
        with UPDATES.lock:
            return self._write(self._checked(value), read_value)

    def _current(self) -> Tensor:
        """What it holds, without a read that a tape would see."""
        trace = STATE.context.trace
        return trace.slot_of(self).contents if trace else self._contents

    def _update(self, operator: Any, delta: Any, read_value: bool) -> Any:
        x = self._checked(delta)
        with UPDATES.lock:
            return self._write(record(operator, self._current(), x), read_value)

    def assign_add(
        self,
        delta: Any,
        use_locking: bool = False,
        name: str | None = None,
        read_value: bool = True,
    ) -> Any:
        """Add a value of its own shape to it."""
        return self._update(_regular.ADD, delta, read_value)

    def assign_sub(
        self,
        delta: Any,
        use_locking: bool = False,
        name: str | None = None,
        read_value: bool = True,
    ) -> Any:
        """Subtract a value of its own shape from it."""
        return self._update(_regular.SUBTRACT, delta, read_value)

    def scatter_nd_update(self, indices: Any, updates: Any, name: str | None = None) -> Any:
        """Set the slices at some coordinates."""
        with UPDATES.lock:
            return self.assign(tensor_scatter_nd_update(self._current(), indices, updates))

    def scatter_nd_add(self, indices: Any, updates: Any, name: str | None = None) -> Any:
        """Add to the slices at some coordinates."""
        with UPDATES.lock:
            return self.assign(tensor_scatter_nd_add(self._current(), indices, updates))

    def scatter_nd_sub(self, indices: Any, updates: Any, name: str | None = None) -> Any:
        """Subtract from the slices at some coordinates."""
        with UPDATES.lock:
            return self.assign(tensor_scatter_nd_sub(self._current(), indices, updates))

    def __getitem__(self, key: Any) -> Tensor:
        part = super().__getitem__(key)
        part.assign = functools.partial(self._assign_part, key)
        return part

    def _assign_part(self, key: Any, value: Any) -> Any:
        with UPDATES.lock:
            x = self._current()
            positions = positions_in(x)[key]
            values = broadcast_to(to_tensor(value, self.dtype), shape_of(positions))
            return self.assign(replaced(x, positions, values))

    def __reduce__(self) -> tuple[Any, ...]:
        return restored, (self.asnumpy(), self.dtype, self.trainable, self.name[: -len(":0")])

    def __repr__(self) -> str:
        shown = "" if is_tracing() else f", numpy={elements_text(self, repr)}"
        return f"<tf.Variable '{self.name}' shape={self.shape} dtype={self.dtype.name}{shown}>"


def restored(contents: Array, dtype: DType, trainable: bool, name: str) -> Variable:
    return Variable(contents, trainable, name=name, dtype=dtype)

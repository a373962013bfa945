"""Views of local and global memory."""

from typing import Any, NamedTuple, NoReturn, TypeVar

from .._places import fail
from ._dtypes import DTYPES, DType, element_of
from ._ir import Value, builder
from ._recording import Clause, from_element, integer, record, record_int, to_element
from ._scalars import INT, Int, Number, Scalar, expect, refuse
from ._structs import TPosition
from ._text import ALLOC_LIFETIME

__all__ = ["GlobalTensor", "LocalTensor", "Tensor", "alloc", "from_phy_addr"]

View = TypeVar("View", bound="Tensor")
# Not positions of `lt`: global memory, and any one of the Unified Buffer.
GLOBAL, MIXED = "", "mixed"


class TensorKind(NamedTuple):
    element: str
    position: str

    def make(self, length: int | None = None) -> "Tensor":
        return (GlobalTensor if self.position == GLOBAL else LocalTensor)(self, length)


def position_of(position: TPosition) -> str:
    name = expect(position, TPosition).name.lower()
    return name if name.startswith("vec") else "veccalc" if name == "gm" else "l1"


class Tensor(Value):
    __slots__ = ("kind", "length")

    def __init__(self, kind: TensorKind, length: int | None = None) -> None:
        """`length` is given if it is a constant."""
        shape = f"{'?' if length is None or length < 1 else length}x{kind.element}"
        position = "veccalc" if kind.position == MIXED else kind.position
        super().__init__(f"!lt.tensor<{shape}, {position}>" if position else f"memref<{shape}>")
        self.kind, self.length = kind, length

    @property
    def dtype(self) -> DType:
        """The type of its elements."""
        return DTYPES[self.kind.element]

    def __getitem__(self: View, part: slice) -> View:
        """`t[n:]` and `t[n:m]` are views. No index counts from the end, or is clamped."""
        if type(part) is not slice or part.step is not None:
            fail("a tensor takes t[n:] or t[n:m]; read an element with t.get_value(i)")
        start = 0 if part.start is None else integer(part.start)
        stop = self.length if part.stop is None else integer(part.stop)
        size = (
            None if stop is None or (part.stop is None and type(start) is Scalar) else stop - start
        )
        view = type(self)(self.kind, size if type(size) is int else None)
        has_size = part.stop is not None and "?" in view.type
        record("slice", [self], ("offset", start), *[("size", size)] * has_size, result=view)
        return view

    def get_value(self, index: Int) -> Scalar:
        """Read an element, as a bool, an int or a float."""
        loaded = Scalar(self.kind.element.removeprefix("u"))
        record("get_value", [self], ("at", index), result=loaded)
        return from_element(loaded, self.kind.element)

    def set_value(self, index: Int, value: Number) -> None:
        """Write an element."""
        record("set_value", [self, scalar_for(self, value)], ("at", index), written=self)

    def get_size(self) -> Int:
        """Give the number of elements."""
        if self.length is not None:
            return self.length
        return builder().make(Scalar(INT), f"lt.get_size {{}} : {self.type} -> index", self)

    def reinterpret_cast(self: View, dtype: Any) -> View:
        """View the same bytes as elements of another type."""
        element = element_of(dtype)
        length = self.length and self.length * self.dtype.itemsize // DTYPES[element].itemsize
        return viewed_as(self, type(self)(self.kind._replace(element=element), length))

    def is_no_sequence(self, *ignored: object) -> NoReturn:
        fail("a tensor is no Python sequence; use get_value, set_value and get_size")

    __setitem__ = __iter__ = __bool__ = is_no_sequence

    def __deepcopy__(self: View, memo: object = None) -> View:
        return self

    __copy__ = __deepcopy__

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {self.dtype}>"


class GlobalTensor(Tensor):
    """An array that the kernel is given, flattened; or a part of one."""

    __slots__ = ()


class LocalTensor(Tensor):
    """A buffer of local memory, or a part of one."""

    __slots__ = ()

    def get_phy_addr(self) -> Scalar:
        """Give its byte address in the Unified Buffer."""
        return record_int("get_phy_addr", [self])


def viewed_as(source: Tensor, view: View) -> View:
    if isinstance(source, type(view)) and (source.type, source.kind) == (view.type, view.kind):
        return source
    # Only a wider element can be at fault.
    text = f"lt.reinterpret_cast {{}} : {source.type} -> {view.type}"
    return builder().make(
        view, text, source, has_effect=view.dtype.itemsize > source.dtype.itemsize
    )


def tensor(given: object) -> Tensor:
    return given if isinstance(given, Tensor) else refuse(given, "a tensor")


def scalar_for(view: Tensor, number: Number) -> Scalar:
    return to_element(number, tensor(view).kind.element)


def bits_of(view: LocalTensor) -> Tensor:
    """For an operand that holds a bit for each lane."""
    return tensor(view).reinterpret_cast(DTYPES["ui8"])


def record_owner(name: str, made: Value, *clauses: Clause, tail: str) -> None:
    record(name, [], *clauses, result=made, tail=tail)
    made.owner = made.region.ops[-1]


def make_buffer(kind: TensorKind, length: Int, tail: str) -> LocalTensor:
    length = integer(length)
    made = LocalTensor(kind, length if type(length) is int else None)
    record_owner("alloc", made, *[("size", length)] * ("?" in made.type), tail=tail)
    return made


def alloc(dtype: Any, length: Int, position: TPosition = TPosition.VECCALC) -> LocalTensor:
    """Make a buffer that needs no flags. It lives until its run-time branch or round ends."""
    return make_buffer(TensorKind(element_of(dtype), position_of(position)), length, ALLOC_LIFETIME)


def from_phy_addr(dtype: Any, address: Int) -> LocalTensor:
    """View the Unified Buffer from a byte address on, to the end of the buffer there."""
    made = LocalTensor(TensorKind(element_of(dtype), "veccalc"))
    record("from_phy_addr", [], ("address", address), result=made)
    return made

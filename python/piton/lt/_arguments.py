"""What a kernel's arguments stand for, and which of them can share compiled code."""

import dataclasses
from collections.abc import Hashable
from typing import TYPE_CHECKING, Annotated, Any, NoReturn

import numpy as np

from .. import _native
from .._calls import Identity
from .._conversions import is_torch
from .._operand import ArrayOf
from .._places import fail
from ._dtypes import element_of
from ._ir import Value
from ._scalars import Scalar, kind_of
from ._tensors import GLOBAL, TensorKind

__all__ = ["ConstExpr"]

if TYPE_CHECKING:
    from typing_extensions import TypeVar

    Constant = TypeVar("Constant", default=Any)
else:
    from typing import TypeVar

    Constant = TypeVar("Constant")

ConstExpr = Annotated[Constant, "ConstExpr"]
# By DLPack's codes.
FAMILIES = {0: "int", 1: "uint", 2: "float", 4: "bfloat", 5: "complex"}
PLAIN = frozenset({bool, int, float, type(None)})
ONE_OF_A_KIND = frozenset({bool, int, str, bytes, type(None)})


def constant_key(value: Any) -> object:
    """Equal only for values that a kernel cannot tell apart, as it can 1 and 1.0, or the zeros."""
    kind = type(value)
    if kind in ONE_OF_A_KIND:
        return kind, value
    if isinstance(value, float | complex | range):
        return kind, repr(value)
    if isinstance(value, np.ndarray | np.generic):
        return kind, value.dtype, value.shape, value.tobytes()
    if isinstance(value, list | tuple | set | frozenset | dict):
        return kind, *map(constant_key, value.items() if isinstance(value, dict) else value)
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return kind, *(constant_key(getattr(value, one.name)) for one in dataclasses.fields(value))
    # What a trace reads of any other object is watched, as what it reads of a global is.
    return (kind, value) if isinstance(value, Hashable) else Identity(value)


def type_key(argument: Any) -> object:
    """Python's type for a number, and that of its elements for an array."""
    kind = type(argument)
    if kind in PLAIN:
        return kind
    if isinstance(argument, np.ndarray | ArrayOf) or is_torch(argument):
        return argument.dtype
    if kind_of(argument) or not hasattr(argument, "__dlpack__"):
        return kind
    code, bits = _native.element_of(argument)
    return f"{FAMILIES[code]}{bits}" if code in FAMILIES else "bool"


def value_for(name: str, argument: Any) -> Value:
    if kind := kind_of(argument):
        return Scalar(kind)
    if isinstance(key := type_key(argument), type):
        fail(
            f"'{name}' is a {key.__name__}, but a kernel takes arrays, numbers and None; for any "
            "other value, annotate the parameter with ConstExpr"
        )
    return TensorKind(element_of(key, f"the array '{name}'"), GLOBAL).make()


def is_read_only(array: Any) -> bool:
    """Only the native module can tell for the rest."""
    if isinstance(array, np.ndarray):
        return not array.flags.writeable
    return type(array).__module__.startswith("jax")


def refuse_read_only(name: str) -> NoReturn:
    fail(f"the kernel writes '{name}', but this array is read-only; pass one that may be written")


def copy_of(array: Any) -> Any:
    if is_torch(array):
        return array.detach().clone()
    return np.array(array if hasattr(array, "__array__") else np.from_dlpack(array))

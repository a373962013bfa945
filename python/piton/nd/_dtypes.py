"""The types of elements."""

import builtins
from typing import Any

import numpy as np

from ._missing import refuse_missing

__all__ = [
    "DType", "as_dtype", "bfloat16", "bool", "complex64", "complex128", "double", "float16",
    "float32", "float64", "half", "int8", "int16", "int32", "int64", "string", "uint8",
]  # fmt: skip
__getattr__ = refuse_missing("piton.nd.dtypes")

BY_NAME: dict[str, "DType"] = {}
BY_ELEMENT: dict[str, "DType"] = {}
BFLOAT16_MAX = float.fromhex("0x1.fep127")


class DType:
    """There is one for each type. `element` is its name in MLIR, and `storage` holds its values."""

    def __init__(self, name: str, element: str, storage: str | None = None) -> None:
        self.name, self.element = name, element
        self.storage = np.dtype(storage or name)
        kind = self.storage.kind
        self.is_floating, self.is_complex, self.is_bool = kind == "f", kind == "c", kind == "b"
        self.is_integer, self.is_unsigned = kind in "iu", kind == "u"
        self.is_numeric = kind in "iufc"
        BY_NAME[name] = BY_ELEMENT[element] = self

    @property
    def as_numpy_dtype(self) -> Any:
        return self.storage.type

    @property
    def base_dtype(self) -> "DType":
        return self

    @property
    def real_dtype(self) -> "DType":
        return {"complex64": float32, "complex128": float64}.get(self.name, self)

    @property
    def size(self) -> int:
        return 2 if self is bfloat16 else self.storage.itemsize

    @property
    def max(self) -> Any:
        return BFLOAT16_MAX if self is bfloat16 else self._limits().max

    @property
    def min(self) -> Any:
        return -BFLOAT16_MAX if self is bfloat16 else self._limits().min

    def _limits(self) -> Any:
        if not (self.is_integer or self.is_floating):
            raise TypeError(f"{self.name} has no least or greatest value")
        storage: Any = self.storage
        return np.iinfo(storage) if self.is_integer else np.finfo(storage)

    def is_compatible_with(self, other: object) -> builtins.bool:
        return self == other

    def __eq__(self, other: object) -> builtins.bool:
        try:
            return self is as_dtype(other)
        except TypeError:
            return False

    __hash__ = object.__hash__

    def __reduce__(self) -> tuple[Any, ...]:
        return as_dtype, (self.name,)

    def __repr__(self) -> str:
        return f"tf.{self.name}"

    def __str__(self) -> str:
        return f"<dtype: '{self.name}'>"


half = float16 = DType("float16", "f16")
# NumPy has no such type, and float32 holds each of its values.
bfloat16 = DType("bfloat16", "bf16", "float32")
float32 = DType("float32", "f32")
double = float64 = DType("float64", "f64")
int8 = DType("int8", "i8")
int16 = DType("int16", "i16")
int32 = DType("int32", "i32")
int64 = DType("int64", "i64")
uint8 = DType("uint8", "ui8")
complex64 = DType("complex64", "complex<f32>")
complex128 = DType("complex128", "complex<f64>")
bool = DType("bool", "i1")
string = DType("string", "!nd.string", "object")

BY_PYTHON_TYPE = {float: float32, str: string, bytes: string}
BY_STORAGE = {one.storage: one for one in BY_NAME.values() if one is not bfloat16}


def as_dtype(type_value: Any) -> DType:
    """Give the `DType` for a NumPy type, a Python type or a name."""
    if type(type_value) is DType:
        return type_value
    name = type_value
    if isinstance(name, type) and name in BY_PYTHON_TYPE:
        return BY_PYTHON_TYPE[name]
    if isinstance(name, type | np.dtype):
        given = np.dtype(name)
        name = "string" if given.kind in "SUOT" else given.name
    if isinstance(name, str):
        name = {"half": "float16", "float": "float32", "double": "float64"}.get(name, name)
        if name in BY_NAME:
            return BY_NAME[name]
    raise TypeError(f"Piton has no element type {name!r}; use one of {', '.join(BY_NAME)}")

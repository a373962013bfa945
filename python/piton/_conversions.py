"""What the native module leaves to Python: errors, and the rarer kinds of arguments."""

import warnings
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray


class Error(Exception):
    """A program, its inputs or a check failed. The message is the one that piton-run gives."""

    __module__ = "piton"


class ProgramWarning(UserWarning):
    """What the compiler or the checker says about a program that does run."""

    __module__ = "piton"


DTYPES = {
    **{f"i{bits}": f"int{bits}" for bits in (8, 16, 32, 64)},
    **{f"ui{bits}": f"uint{bits}" for bits in (8, 16, 32, 64)},
    **{f"f{bits}": f"float{bits}" for bits in (16, 32, 64)},
    "i1": "bool",
    "index": "int64",
    "bf16": "float32",
    "complex<f32>": "complex64",
    "complex<f64>": "complex128",
}
# Python's numbers may move to the right in this, as they may in NumPy.
KIND_ORDER = {"b": 0, "i": 1, "u": 1, "f": 2, "c": 3}


def report(messages: str, has_succeeded: bool) -> None:
    if not has_succeeded:
        raise Error(messages.rstrip())
    warnings.warn(messages.rstrip(), ProgramWarning, stacklevel=3)


def refuse(value: object) -> NoReturn:
    kind = getattr(value, "dtype", None)
    raise Error(
        f"error: cannot pass a {type(value).__name__}{'' if kind is None else f' of {kind}'}; "
        "use an array of numbers or strings on the CPU, a number, or a list of numbers"
    )


def from_numbers(array: NDArray[Any], element: str) -> NDArray[Any]:
    """Give Python's own numbers the argument's type, unless that would lose their meaning."""
    wanted = np.dtype(DTYPES.get(element, array.dtype))
    if array.size > 0 and KIND_ORDER[array.dtype.kind] > KIND_ORDER[wanted.kind]:
        return array
    with np.errstate(over="ignore"):
        converted = array.astype(wanted)
    is_exact = wanted.kind in "iu"
    if (converted != array if is_exact else np.isfinite(converted) != np.isfinite(array)).any():
        raise Error(f"error: {array} does not fit {element}")
    return converted


def prepare(value: Any, element: str, is_written: bool) -> object:
    """Give a buffer or a DLPack tensor; or for strings, a shape and a list of bytes."""
    if hasattr(value, "resolve_conj"):
        # PyTorch exports no tensor that has a gradient or a pending conjugate.
        return value.detach().resolve_conj().resolve_neg()
    is_numpy = isinstance(value, np.ndarray | np.generic)
    is_immutable = type(value).__module__.startswith("jax")
    if hasattr(value, "__dlpack__") and not is_numpy and not (is_written and is_immutable):
        return value
    try:
        array = np.asarray(value, object if element == "!nd.string" and not is_numpy else None)
    except ValueError:
        refuse(value)
    if array.dtype.kind in "SUOT":
        items = array.ravel().tolist()
        if not all(isinstance(item, str | bytes) for item in items):
            refuse(value)
        return array.shape, [item.encode() if isinstance(item, str) else item for item in items]
    if array.dtype.name == "bfloat16":
        return array.astype(np.float32)
    if array.dtype.kind not in KIND_ORDER:
        refuse(value)
    if not hasattr(value, "dtype"):
        return from_numbers(array, element)
    return array.astype(array.dtype.newbyteorder("="), order="C")


def from_bfloat16(bits: NDArray[np.uint16]) -> NDArray[np.float32]:
    wide = bits.astype(np.uint32)
    wide <<= 16
    return wide.view(np.float32)


def from_strings(shape: list[int], texts: list[bytes]) -> NDArray[np.bytes_]:
    return np.array(texts, np.bytes_).reshape(shape)


def as_results(returned: object, count: int) -> tuple[object, ...]:
    """A callback gives one result alone, and several as a tuple or a list."""
    if isinstance(returned, tuple) or (isinstance(returned, list) and count != 1):
        return tuple(returned)
    return () if returned is None else (returned,)

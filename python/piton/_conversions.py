"""What the native module leaves to Python: errors, and the rarer kinds of arguments."""

import atexit
import contextlib
import ctypes
import functools
import inspect
import json
import math
import sys
import warnings
from collections.abc import Callable, Mapping
from types import SimpleNamespace
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from ._locks import ProcessLock


class Error(Exception):
    """A program, its inputs or a check failed. The message is the one that piton-run gives."""

    __module__ = "piton"


class ProgramWarning(UserWarning):
    """What the compiler or the checker says about a program that does run."""

    __module__ = "piton"


class NeedsStandIn(Exception):
    """A `piton.out` argument that the native module cannot write, though Python can."""

    def __init__(self, argument: object, target: Any, stand_in: object) -> None:
        self.argument = argument
        self.target = target
        self.stand_in = stand_in

    def put_into(self, arguments: tuple[object, ...]) -> tuple[object, ...]:
        return tuple(self.stand_in if one is self.argument else one for one in arguments)

    def call_again(
        self, call: Callable[..., Any], arguments: tuple[object, ...], outputs: list[int]
    ) -> Any:
        """Call it after the handler, or the call's errors would show this one too."""
        self.refuse_sharing([arguments[at] for at in outputs if at < len(arguments)])
        results = call(*self.put_into(arguments))
        self.target[...] = self.stand_in
        return results

    def refuse_sharing(self, outputs: list[object]) -> None:
        """The native module refuses outputs that share memory, but will see only the stand-in."""
        target = memory_of(self.target)
        is_broadcast = any(
            step == 0 and size > 1 for step, size in zip(target.strides, target.shape, strict=True)
        )
        if is_broadcast or sum(self.is_same_memory(output) for output in outputs) > 1:
            raise Error(
                "error: the elements of the piton.out arguments share memory; "
                "give each an array of its own"
            )

    def is_same_memory(self, other: object) -> bool:
        return other is self.argument or np.shares_memory(memory_of(other), memory_of(self.target))


def memory_of(value: Any) -> NDArray[Any]:
    """An array at the same addresses, even for a tensor that NumPy has no type for."""
    if not is_torch(value):
        return np.asarray(value)
    width = value.element_size()
    layout = {
        "data": (value.data_ptr(), True),
        "shape": tuple(value.shape),
        "strides": tuple(width * step for step in value.stride()),
        "typestr": f"|V{width}",
    }
    return np.asarray(SimpleNamespace(__array_interface__=layout))


def is_torch(value: object) -> bool:
    return hasattr(value, "resolve_conj")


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
RANGES: dict[str, tuple[float, float]] = {
    element: (np.iinfo(dtype).min, np.iinfo(dtype).max)
    if "int" in dtype
    else (float(np.finfo(dtype).min), float(np.finfo(dtype).max))
    for element, dtype in DTYPES.items()
    if element not in ("i1", "bf16")
}


def report(messages: str, has_succeeded: bool) -> None:
    if not has_succeeded:
        raise Error(messages.rstrip())
    frame, level = inspect.currentframe(), 1
    while frame and str(frame.f_globals.get("__package__")).partition(".")[0] == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(messages.rstrip(), ProgramWarning, stacklevel=level)


def refuse(value: object) -> NoReturn:
    kind = getattr(value, "dtype", None)
    raise Error(
        f"error: cannot pass this {type(value).__name__}{'' if kind is None else f' of {kind}'}; "
        "use an array of numbers or strings on the CPU, a number, or a list of numbers"
    )


def refuse_masked(value: object) -> None:
    if isinstance(value, list | tuple):
        # Looking at the types is much quicker than at the items.
        if not set(map(type, value)) <= {int, float, bool, complex}:
            for item in value:
                refuse_masked(item)
    elif hasattr(value, "__array__") and np.ma.is_masked(np.asanyarray(value)):
        raise Error(
            "error: this array has masked elements, and Piton would drop the mask; "
            "pass its filled(), or its data and its mask as two arguments"
        )


def from_numbers(value: object, element: str) -> NDArray[Any]:
    """Give Python's own numbers the argument's type, unless that would lose their meaning."""
    array = np.asarray(value)
    refuse_masked(value)
    kind = array.dtype.kind
    # NumPy makes floats or objects of integers that no one type of its own holds.
    if kind in "fO" and array.size > 0:
        items = np.asarray(value, object)
        if all(isinstance(item, int) for item in items.flat):
            array, kind = items, "i"
    if kind not in KIND_ORDER:
        refuse(value)
    wanted = np.dtype(DTYPES.get(element, array.dtype))
    if wanted.kind == "O" or (array.size > 0 and KIND_ORDER[kind] > KIND_ORDER[wanted.kind]):
        return array
    with contextlib.suppress(OverflowError, FloatingPointError), np.errstate(over="raise"):
        if element == "bf16" or (element == "f32" and kind != "f"):
            return rounded_once(array, element)
        if wanted.kind not in "iu" or is_within(array, np.iinfo(wanted)):
            return array.astype(wanted)
    raise Error(f"error: {array} does not fit {element}")


def rounded_once(numbers: NDArray[Any], element: str) -> NDArray[np.float32]:
    """NumPy would round an integer to f64 first, and any number to f32 on its way to bf16."""
    wide = numbers.astype(np.float64)
    bits, least_exponent = (8, -133) if element == "bf16" else (24, -149)
    unit = np.ldexp(1.0, np.maximum(np.frexp(wide)[1] - bits, least_exponent))
    units = wide / unit
    if numbers.dtype.kind != "f":
        # What f64 dropped of an integer decides a tie.
        exact, near = numbers.astype(object), wide.astype(object)
        nudge = np.asarray(exact > near, float) - np.asarray(exact < near, float)
        units = np.where(units % 1 == 0.5, units + nudge / 4, units)
    return np.asarray(np.rint(units) * unit).astype(np.float32)


def is_within(array: NDArray[Any], limits: "np.iinfo[Any]") -> bool:
    return array.size == 0 or limits.min <= int(array.min()) <= int(array.max()) <= limits.max


def is_plain_number(value: object, element: str) -> bool:
    """Whether it needs none of the care that from_numbers takes, which costs more than a call."""
    if element not in RANGES or not (type(value) is int or type(value) is float):
        return False
    least, most = RANGES[element]
    if type(most) is float and type(value) is int:
        return abs(value) <= min(most, 2**53)
    return least <= value <= most and (type(value) is int or type(most) is float)


def from_texts(value: object) -> tuple[tuple[int, ...], list[bytes]]:
    array = np.asarray(value, object)
    items = array.ravel().tolist()
    if not all(isinstance(item, str | bytes) for item in items):
        refuse(value)
    try:
        return array.shape, [item.encode() if isinstance(item, str) else item for item in items]
    except UnicodeEncodeError as error:
        raise Error(f"error: {error.object!r} is not valid Unicode; pass it as bytes") from None


def from_array(value: object, element: str, is_written: bool) -> NDArray[Any]:
    """Give a dense, writable copy in this machine's byte order."""
    array = np.asanyarray(value)
    refuse_masked(array)
    array = np.asarray(array)
    if array.dtype == np.dtype("V2") and element == "bf16" and not is_written:
        # That is what NumPy loads where bfloat16 was saved.
        copy = np.asarray(from_bfloat16(array.view(np.uint16)), order="C")
    elif array.dtype.name == "bfloat16":
        if element != "bf16":
            raise Error(f"error: an array of bf16 is given for {element or 'no argument'}")
        copy = array.astype(np.float32, order="C")
    elif array.dtype.kind in KIND_ORDER and array.dtype.char not in "gG":
        copy = array.astype(array.dtype.newbyteorder("="), order="C")
    else:
        refuse(value)
    if is_written and not isinstance(value, np.generic) and array.flags.writeable:
        raise NeedsStandIn(value, array, copy)
    return copy


def from_dlpack(value: Any, element: str, is_written: bool) -> object:
    """Give a capsule; in DLPack 1.0 if the library has that, since it says what is read-only."""
    try:
        try:
            return value.__dlpack__(max_version=(1, 0))
        except TypeError:
            return value.__dlpack__()
    except Exception:
        # NumPy 1 exports no read-only array, but a proxy's method still leads to it.
        source = getattr(value.__dlpack__, "__self__", None)
        if not isinstance(source, np.ndarray):
            refuse(value)
        return from_array(source, element, is_written)


def writable_capsules() -> list[object]:
    """Samples from the libraries whose capsules are always writable, even before DLPack 1.0."""
    return sample_capsules(sys.modules.get("torch"))


@functools.cache
def sample_capsules(torch: Any) -> list[object]:
    arrays = [np.zeros(1), *([torch.zeros(1, device="cpu")] if torch else [])]
    return [array.__dlpack__() for array in arrays]


def warn_of_unwritten_output() -> None:
    report(
        "warning: a piton.out argument is not updated in place, since its library's DLPack "
        "cannot say whether it may be written; use the array that the call returns",
        has_succeeded=True,
    )


# PyTorch aborts if Python ends a thread inside it, so an exit locks other threads out.
TORCH_GATE = ProcessLock()
atexit.register(lambda: TORCH_GATE.lock.acquire())


def from_torch(value: Any, element: str, is_written: bool) -> object:
    """PyTorch exports no tensor that has a gradient, or a conjugate or negation pending."""
    # From PyTorch 2.10 on, a detached tensor is freed with its capsule, outside the exit gate.
    tensor = value.detach() if value.requires_grad else value
    if not (tensor.is_conj() or tensor.is_neg()):
        capsule = from_dlpack(tensor, element, is_written)
        if is_written and not tensor.is_inference():
            # An empty write tells autograd that what it has saved of this tensor is stale.
            tensor[None][:0].zero_()
        return capsule
    resolved = tensor.resolve_conj().resolve_neg()
    if is_written:
        raise NeedsStandIn(value, tensor, resolved)
    return from_dlpack(resolved, element, is_written)


def as_json(value: object) -> object:
    """Give what the `json` module takes, with the compiler's words for numbers that JSON lacks."""
    if isinstance(value, Mapping):
        return {str(name): as_json(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [as_json(item) for item in value]
    if hasattr(value, "tolist"):
        return as_json(value.tolist())
    if isinstance(value, float) and not math.isfinite(value):
        return str(value)
    return value if isinstance(value, int | float | str) else repr(value)


def for_pointer(value: Any) -> object:
    """Give an array or a string for a C++ kernel's pointer or struct, which has no element type."""
    if value is None:
        return np.empty(0, np.uint8)
    if isinstance(value, Mapping):
        return json.dumps(as_json(value))
    if isinstance(value, bytes | ctypes.Structure):
        return np.frombuffer(bytes(value), np.uint8)
    if isinstance(value, int | float | complex | list | tuple):
        raise Error(
            f"error: a pointer cannot take this {type(value).__name__}, whose bytes depend on a "
            "type; pass an array, such as numpy.array(values, numpy.float32)"
        )
    if isinstance(value, np.ndarray | np.generic) and value.dtype.kind == "V":
        # These are bfloat16, or records.
        array = np.atleast_1d(value)
        return array.view(np.uint16) if array.itemsize == 2 else array[..., None].view(np.uint8)
    return value


def prepare(value: Any, element: str, is_written: bool) -> object:
    """Give a buffer or a DLPack capsule; or for strings, a shape and a list of bytes."""
    if element == "bytes":
        value = for_pointer(value)
        if isinstance(value, np.ndarray) and value.dtype.kind == "u" and value.dtype.isnative:
            return value if value.flags.writeable else value.copy()
    if is_plain_number(value, element):
        return np.array(value, DTYPES[element])
    if is_torch(value):
        with TORCH_GATE.lock:
            return from_torch(value, element, is_written)
    is_numpy = isinstance(value, np.ndarray | np.generic)
    is_immutable = type(value).__module__.startswith("jax")
    if hasattr(value, "__dlpack__") and not is_numpy and not (is_written and is_immutable):
        return from_dlpack(value, element, is_written)
    try:
        if value.dtype.kind in "SUOT" if is_numpy else element == "!nd.string":
            return from_texts(value)
        is_wrapper = hasattr(value, "__array__") or hasattr(value, "__array_interface__")
        if hasattr(value, "dtype") or (is_written and is_wrapper):
            return from_array(value, element, is_written)
        return from_texts(value) if isinstance(value, str | bytes) else from_numbers(value, element)
    except ValueError:
        refuse(value)
    except MemoryError:
        raise Error(f"error: out of memory for a copy of this {type(value).__name__}") from None


def from_bfloat16(bits: NDArray[np.uint16]) -> NDArray[np.float32]:
    wide = bits.astype(np.uint32)
    wide <<= np.uint32(16)
    return wide.view(np.float32)


def from_strings(shape: list[int], texts: list[bytes]) -> NDArray[Any]:
    # NumPy's own type for bytes drops the zeros at their end.
    ends_in_zero = any(text.endswith(b"\0") for text in texts)
    return np.array(texts, object if ends_in_zero else np.bytes_).reshape(shape)


def call_back(
    callback: Callable[..., object], arguments: list[object], count: int
) -> tuple[object, ...]:
    """A callback gives one result alone, and several as a tuple or a list."""
    returned = callback(*arguments)
    if isinstance(returned, tuple) or (isinstance(returned, list) and count != 1):
        return tuple(returned)
    return () if returned is None else (returned,)

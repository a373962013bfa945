"""Printing while a kernel runs."""

from .._mlir import quoted
from ._ir import without_holes
from ._recording import record
from ._scalars import Int, Number, convert, widest
from ._tensors import Tensor

__all__ = ["dump_tensor", "printf"]


def printf(format: str, *values: Number) -> None:
    """Print numbers on standard output, as C does."""
    numbers = [convert(value, widest(value, 0)) for value in values]
    record("printf", numbers, head=f" {without_holes(quoted(format))}{',' * bool(values)}")


def dump_tensor(tensor: Tensor, desc: object = None, dump_size: Int | None = None) -> None:
    """Print a tensor's elements, or the first `dump_size`, under the label `desc`."""
    label = "" if desc is None else f" {without_holes(quoted(str(desc)))},"
    record("dump_tensor", [tensor], *[("count", dump_size)] * (dump_size is not None), head=label)

"""MindSpore's `MaxPool2d` and `MaxUnpool2d`, on the tensors of `piton.nd`."""

from typing import Any, NoReturn

from .nd import Tensor, Variable, int64
from .nd._convert import to_index
from .nd._operators import primitive
from .nd._recording import record, record_all

__all__ = ["MaxPool2d", "MaxUnpool2d"]


def __getattr__(name: str) -> NoReturn:
    raise AttributeError(f"Piton does not support nn.{name}; it has MaxPool2d and MaxUnpool2d")


def is_int(value: object) -> bool:
    return isinstance(value, int) and not isinstance(value, bool)


def pair_of(value: Any, name: str, least: int) -> tuple[int, int]:
    if not (is_int(value) or (isinstance(value, tuple) and all(map(is_int, value)))):
        raise TypeError(f"{name} is an int or a tuple of two, and not {value!r}")
    pair = (value, value) if is_int(value) else value
    if len(pair) != 2 or min(pair) < least:
        raise ValueError(f"{name} is one number or two, each at least {least}, and not {value!r}")
    return pair[0], pair[1]


def tensor_of(value: Any, name: str) -> Tensor:
    if not isinstance(value, Tensor | Variable):
        raise TypeError(
            f"{name} is a Tensor, and not a {type(value).__name__}; use piton.Tensor({name})"
        )
    return value._read()


class MaxPool2d:
    """Gives the greatest element of each window of an `NxCxHxW` or `CxHxW` tensor."""

    def __init__(
        self,
        kernel_size: int | tuple[int, int] = 1,
        stride: int | tuple[int, int] | None = 1,
        padding: int | tuple[int, int] = 0,
        return_indices: bool = False,
        ceil_mode: bool = False,
        *,
        pad_mode: str | None = None,
        dilation: int | tuple[int, int] = 1,
        data_format: str = "NCHW",
    ) -> None:
        self.kernel_size = pair_of(kernel_size, "kernel_size", 1)
        self.stride = self.kernel_size if stride is None else pair_of(stride, "stride", 1)
        self.padding = pair_of(padding, "padding", 0)
        if not (isinstance(return_indices, bool) and isinstance(ceil_mode, bool)):
            raise TypeError("return_indices and ceil_mode are True or False")
        self.return_indices, self.ceil_mode = return_indices, ceil_mode
        mode = (pad_mode or "pad").lower()
        if mode != "pad" and (mode != "valid" or self.padding != (0, 0) or ceil_mode):
            raise ValueError(
                'Piton has the pad_mode "pad", and "valid" without padding or ceil_mode'
            )
        if pair_of(dilation, "dilation", 1) != (1, 1) or data_format != "NCHW":
            raise ValueError('Piton pools only with dilation=1 and data_format="NCHW"')

    def __call__(self, x: Any) -> Any:
        """With `return_indices`, it also gives each winner's place in its plane, as `int64`."""
        x = tensor_of(x, "x")
        operator = primitive(
            "max_pool2d",
            x.dtype,
            int64,
            kernel_size=self.kernel_size,
            stride=self.stride,
            padding=self.padding,
            ceil_mode=self.ceil_mode,
        )
        values, indices = record_all(operator, x)
        return (values, indices) if self.return_indices else values

    construct = __call__


class MaxUnpool2d:
    """Writes each element at its index in a plane of zeros, which partly undoes `MaxPool2d`."""

    def __init__(
        self,
        kernel_size: int | tuple[int, int],
        stride: int | tuple[int, int] | None = None,
        padding: int | tuple[int, int] = 0,
    ) -> None:
        self.kernel_size = pair_of(kernel_size, "kernel_size", 1)
        # In MindSpore a stride of 0 also stands for the kernel's size.
        is_default = stride is None or pair_of(stride, "stride", 0) == (0, 0)
        self.stride = self.kernel_size if is_default else pair_of(stride, "stride", 1)
        self.padding = pair_of(padding, "padding", 0)

    def __call__(
        self, x: Any = None, indices: Any = None, output_size: Any = None, *, input: Any = None
    ) -> Tensor:
        """`output_size` is `(H, W)`, `(C, H, W)` or `(N, C, H, W)`. x may be named `input`."""
        if x is not None and input is not None:
            raise TypeError("x and input are one argument; give one of them")
        operands = [tensor_of(input if x is None else x, "x"), tensor_of(indices, "indices")]
        if output_size is not None and not (
            isinstance(output_size, tuple) and all(map(is_int, output_size))
        ):
            raise ValueError(f"output_size is a tuple of ints, and not {output_size!r}")
        sizes = [to_index(output_size)] if output_size else []
        operator = primitive(
            "max_unpool2d", kernel_size=self.kernel_size, stride=self.stride, padding=self.padding
        )
        return record(operator, *operands, *sizes)

    construct = __call__

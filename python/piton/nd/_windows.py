"""Convolutions and pooling, which `nn` exports. The ops have their channels last."""

import math
from typing import Any

from . import _regular as ops
from ._convert import to_ints, to_shape, to_tensor, to_tensors
from ._dtypes import int64
from ._operators import primitive
from ._recording import record, record_all
from ._shaping import pad, shape, stack, transpose
from ._tensor import Tensor


class Layout:
    """Where a `data_format` puts the channels, and what that means for the other arguments."""

    def __init__(self, data_format: str | None, axes: int) -> None:
        spatial = "DHW"[-axes:]
        if data_format not in (None, f"N{spatial}C", f"NC{spatial}"):
            raise ValueError(f"data_format is 'N{spatial}C' or 'NC{spatial}', not {data_format!r}")
        self.axes, self.channels_first = axes, data_format == f"NC{spatial}"
        self.order = [0, *range(2, axes + 2), 1] if self.channels_first else list(range(axes + 2))

    def enter(self, x: Tensor) -> Tensor:
        if x.ndim != self.axes + 2:
            raise ValueError(
                f"the input needs the rank {self.axes + 2}, and has the shape {x.shape}"
            )
        return transpose(x, self.order) if self.channels_first else x

    def leave(self, y: Tensor) -> Tensor:
        return (
            transpose(y, [0, self.axes + 1, *range(1, self.axes + 1)]) if self.channels_first else y
        )

    def per_axis(self, name: str, given: Any) -> tuple[int, ...]:
        numbers = to_ints(1 if given is None else given) or ()
        if len(numbers) in (1, self.axes):
            return numbers * (self.axes // len(numbers))
        if len(numbers) == self.axes + 2:
            batch, *spatial, channels = (numbers[axis] for axis in self.order)
            if batch == channels == 1:
                return tuple(spatial)
        raise ValueError(
            f"{name} has 1, {self.axes} or {self.axes + 2} numbers, with 1 for the batch and the "
            f"channels, and is {given!r}"
        )

    def padding(self, given: Any) -> dict[str, Any]:
        if given in ("SAME", "VALID"):
            return {"padding": given}
        pairs = [to_ints(pair) or () for pair in given] if isinstance(given, list | tuple) else []
        if len(pairs) == self.axes + 2 and all(len(pair) == 2 for pair in pairs):
            batch, *spatial, channels = (pairs[axis] for axis in self.order)
            if batch == channels == (0, 0):
                return {"explicit_paddings": tuple(size for pair in spatial for size in pair)}
        raise ValueError(
            "padding is 'SAME', 'VALID', or a pair of numbers for each axis, with [0, 0] for the "
            f"batch and the channels, and is {given!r}"
        )

    def convolve(
        self, op: str, operands: list[Tensor], strides: Any, padding: Any, dilations: Any
    ) -> Tensor:
        operator = primitive(
            op,
            strides=self.per_axis("strides", strides),
            dilations=self.per_axis("dilations", dilations),
            **self.padding(padding),
        )
        return self.leave(record(operator, self.enter(operands[0]), *operands[1:]))


def conv1d(
    input: Any,
    filters: Any,
    stride: Any,
    padding: Any,
    data_format: str = "NWC",
    dilations: Any = None,
    name: str | None = None,
) -> Tensor:
    """Correlate sequences with filters of the shape `[width, channels, outputs]`."""
    operands = to_tensors((input, filters))
    return Layout(data_format, 1).convolve("conv1d", operands, stride, padding, dilations)


def conv2d(
    input: Any,
    filters: Any,
    strides: Any,
    padding: Any,
    data_format: str = "NHWC",
    dilations: Any = None,
    name: str | None = None,
) -> Tensor:
    """Correlate images with filters of the shape `[height, width, channels, outputs]`."""
    operands = to_tensors((input, filters))
    return Layout(data_format, 2).convolve("conv2d", operands, strides, padding, dilations)


def depthwise_conv2d(
    input: Any,
    filter: Any,
    strides: Any,
    padding: Any,
    data_format: str | None = None,
    dilations: Any = None,
    name: str | None = None,
) -> Tensor:
    """Correlate each channel with its own filters, of `[height, width, channels, multiplier]`."""
    operands = to_tensors((input, filter))
    return Layout(data_format, 2).convolve(
        "depthwise_conv2d", operands, strides, padding, dilations
    )


def conv2d_transpose(
    input: Any,
    filters: Any,
    output_shape: Any,
    strides: Any,
    padding: Any = "SAME",
    data_format: str = "NHWC",
    dilations: Any = None,
    name: str | None = None,
) -> Tensor:
    """Give the gradient of `conv2d` for an input of the shape `output_shape`."""
    layout, sizes = Layout(data_format, 2), to_shape(output_shape)
    if layout.channels_first:
        sizes = stack([sizes[axis] for axis in layout.order])
    operands = [*to_tensors((input, filters)), sizes]
    return layout.convolve("conv2d_transpose", operands, strides, padding, dilations)


def average(layout: Layout, input: Any, ksize: Any, strides: Any, padding: Any) -> Tensor:
    if padding not in ("SAME", "VALID"):
        raise ValueError(f"padding is 'SAME' or 'VALID', not {padding!r}")
    operator = primitive(
        "avg_pool",
        ksize=layout.per_axis("ksize", ksize),
        strides=layout.per_axis("strides", strides),
        padding=padding,
    )
    return layout.leave(record(operator, layout.enter(to_tensor(input))))


def avg_pool(
    input: Any,
    ksize: Any,
    strides: Any,
    padding: Any,
    data_format: str | None = None,
    name: str | None = None,
) -> Tensor:
    """Give the mean of each window, over one to three spatial axes. Padding does not count."""
    x = to_tensor(input)
    return average(Layout(data_format, min(max(x.ndim - 2, 1), 3)), x, ksize, strides, padding)


def avg_pool1d(
    input: Any,
    ksize: Any,
    strides: Any,
    padding: Any,
    data_format: str = "NWC",
    name: str | None = None,
) -> Tensor:
    """Give the mean of each window of sequences."""
    return average(Layout(data_format, 1), input, ksize, strides, padding)


def avg_pool2d(
    input: Any,
    ksize: Any,
    strides: Any,
    padding: Any,
    data_format: str = "NHWC",
    name: str | None = None,
) -> Tensor:
    """Give the mean of each window of images."""
    return average(Layout(data_format, 2), input, ksize, strides, padding)


def avg_pool3d(
    input: Any,
    ksize: Any,
    strides: Any,
    padding: Any,
    data_format: str = "NDHWC",
    name: str | None = None,
) -> Tensor:
    """Give the mean of each window of volumes."""
    return average(Layout(data_format, 3), input, ksize, strides, padding)


def max_pool2d(
    input: Any,
    ksize: Any,
    strides: Any,
    padding: Any,
    data_format: str = "NHWC",
    name: str | None = None,
) -> Tensor:
    """Give the greatest element of each window of images."""
    layout = Layout(data_format, 2)
    x = transpose(layout.enter(to_tensor(input)), [0, 3, 1, 2])
    window, steps = layout.per_axis("ksize", ksize), layout.per_axis("strides", strides)
    pads: list[Any] = list(layout.padding(padding).get("explicit_paddings", (0, 0, 0, 0)))
    if padding == "SAME":
        for axis, (taps, step) in enumerate(zip(window, steps, strict=True)):
            size = x.shape[axis + 2] or shape(x)[axis + 2]
            total = ops.maximum(taps - 1 - (size - 1) % max(step, 1), 0)
            pads[2 * axis : 2 * axis + 2] = total // 2, total - total // 2
    if padding != "VALID":
        lowest = x.dtype.min if x.dtype.is_integer else -math.inf
        x = pad(x, [[0, 0], [0, 0], pads[:2], pads[2:]], constant_values=lowest)
    operator = primitive("max_pool2d", x.dtype, int64, kernel_size=window, stride=steps)
    return layout.leave(transpose(record_all(operator, x)[0], [0, 2, 3, 1]))


def max_pool(
    input: Any,
    ksize: Any,
    strides: Any,
    padding: Any,
    data_format: str | None = None,
    name: str | None = None,
) -> Tensor:
    """Give the greatest element of each window of images, as `max_pool2d` does."""
    return max_pool2d(input, ksize, strides, padding, data_format or "NHWC")

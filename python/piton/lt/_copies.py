"""Copies to and from global memory, and their atomic modes."""

from typing import Any

from .._flow import choose
from .._places import fail
from ._recording import record
from ._scalars import Int, Number, expect
from ._structs import DataCopyExtParams, DataCopyPadExtParams, DataCopyParams, fields_of
from ._tensors import GlobalTensor, Tensor, scalar_for

__all__ = [
    "data_copy",
    "data_copy_pad",
    "init_global_memory",
    "set_atomic_add",
    "set_atomic_max",
    "set_atomic_min",
    "set_atomic_none",
]


def data_copy(
    dst: Tensor,
    src: Tensor,
    count: Int | DataCopyParams | None = None,
    *,
    repeat_params: DataCopyParams | None = None,
) -> None:
    """Copy whole data blocks: `count` elements, or rows with gaps between them."""
    if (count is None) == (repeat_params is None):
        fail("data_copy takes a count, or else a DataCopyParams")
    rows = fields_of(count if isinstance(count, DataCopyParams) else repeat_params, DataCopyParams)
    record("data_copy", [dst, src], ("blocks", *rows) if rows else ("count", count), written=dst)


def data_copy_pad(
    dst: Tensor,
    src: Tensor,
    data_copy_params: DataCopyExtParams | DataCopyParams,
    pad_params: DataCopyPadExtParams | None = None,
) -> None:
    """Copy rows of any number of bytes. Only a copy into local memory takes `pad_params`."""
    rows = data_copy_params
    if not isinstance(rows, DataCopyParams):
        rows = expect(rows, DataCopyExtParams)
    blocks = "blocks", rows.block_count, rows.block_len, rows.src_stride, rows.dst_stride
    if pad_params is None:
        record("data_copy_pad", [dst, src], blocks, written=dst)
        return
    padding = expect(pad_params, DataCopyPadExtParams)

    def copy(*fill: Any) -> None:
        pad = "pad", padding.left_padding, padding.right_padding
        record("data_copy_pad", [dst, src, *fill], blocks, pad)

    choose(padding.is_pad, lambda: copy(scalar_for(dst, padding.padding_value)), copy)


def init_global_memory(dst: GlobalTensor, size: Int, value: Number) -> None:
    """Fill the first `size` elements."""
    record("init_global_memory", [dst, scalar_for(dst, value)], ("count", size), written=dst)


def set_atomic_add(dtype: Any = None) -> None:
    """Make copies to global memory add. Each copy's own type counts, and not this one."""
    record("set_atomic_add", [])


def set_atomic_max(dtype: Any = None) -> None:
    """Make copies to global memory keep the larger of two elements."""
    record("set_atomic_max", [])


def set_atomic_min(dtype: Any = None) -> None:
    """Make copies to global memory keep the smaller of two elements."""
    record("set_atomic_min", [])


def set_atomic_none() -> None:
    """Make copies to global memory overwrite again."""
    record("set_atomic_none", [])

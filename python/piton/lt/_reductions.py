"""Reductions, the softmax and the matrix product."""

from .._flow import choose
from ._recording import Mask, given, lanes, record
from ._scalars import Bool, Int, Scalar, expect
from ._structs import Choice, ReduceOrder, SumParams
from ._tensors import LocalTensor

__all__ = [
    "block_reduce_max",
    "block_reduce_min",
    "block_reduce_sum",
    "matmul",
    "pair_reduce_sum",
    "reduce_max",
    "reduce_min",
    "reduce_sum",
    "repeat_reduce_sum",
    "softmax",
    "sum",
    "whole_reduce_max",
    "whole_reduce_min",
    "whole_reduce_sum",
]


def whole_reduce_max(
    dst: LocalTensor,
    src: LocalTensor,
    mask: Mask,
    repeat_times: Int,
    dst_rep_stride: Int,
    src_blk_stride: Int,
    src_rep_stride: Int,
    order: ReduceOrder = ReduceOrder.ORDER_VALUE_INDEX,
    is_set_mask: bool = True,
) -> None:
    """Find the largest active lane of each repeat, its index, or both."""
    active = lanes(
        None, mask, repeat_times, (dst_rep_stride, src_blk_stride, src_rep_stride), is_set_mask
    )
    record("whole_reduce_max", [dst, src], ("order", expect(order, ReduceOrder)), *active)


def whole_reduce_min(
    dst: LocalTensor,
    src: LocalTensor,
    mask: Mask,
    repeat_times: Int,
    dst_rep_stride: Int,
    src_blk_stride: Int,
    src_rep_stride: Int,
    order: ReduceOrder = ReduceOrder.ORDER_VALUE_INDEX,
    is_set_mask: bool = True,
) -> None:
    """Find the smallest active lane of each repeat, its index, or both."""
    active = lanes(
        None, mask, repeat_times, (dst_rep_stride, src_blk_stride, src_rep_stride), is_set_mask
    )
    record("whole_reduce_min", [dst, src], ("order", expect(order, ReduceOrder)), *active)


def whole_reduce_sum(
    dst: LocalTensor,
    src: LocalTensor,
    mask: Mask,
    repeat_times: Int,
    dst_rep_stride: Int,
    src_blk_stride: Int,
    src_rep_stride: Int,
    is_set_mask: bool = True,
) -> None:
    """Add up the active lanes of each repeat."""
    active = lanes(
        None, mask, repeat_times, (dst_rep_stride, src_blk_stride, src_rep_stride), is_set_mask
    )
    record("whole_reduce_sum", [dst, src], *active)


def repeat_reduce_sum(
    dst: LocalTensor,
    src: LocalTensor,
    repeat_times: Int,
    mask: Int,
    dst_blk_stride: Int,
    src_blk_stride: Int,
    dst_rep_stride: Int,
    src_rep_stride: Int,
    is_set_mask: bool = True,
) -> None:
    """Add up the first `mask` lanes of each repeat. `dst_blk_stride` has no effect."""
    active = lanes(
        None, mask, repeat_times, (dst_rep_stride, src_blk_stride, src_rep_stride), is_set_mask
    )
    record("repeat_reduce_sum", [dst, src], *active)


def block_reduce_max(
    dst: LocalTensor,
    src: LocalTensor,
    repeat_times: Int,
    mask: Mask,
    dst_rep_stride: Int,
    src_blk_stride: Int,
    src_rep_stride: Int,
    is_set_mask: bool = True,
) -> None:
    """Find the largest active lane of each data block."""
    active = lanes(
        None, mask, repeat_times, (dst_rep_stride, src_blk_stride, src_rep_stride), is_set_mask
    )
    record("block_reduce_max", [dst, src], *active)


def block_reduce_min(
    dst: LocalTensor,
    src: LocalTensor,
    repeat_times: Int,
    mask: Mask,
    dst_rep_stride: Int,
    src_blk_stride: Int,
    src_rep_stride: Int,
    is_set_mask: bool = True,
) -> None:
    """Find the smallest active lane of each data block."""
    active = lanes(
        None, mask, repeat_times, (dst_rep_stride, src_blk_stride, src_rep_stride), is_set_mask
    )
    record("block_reduce_min", [dst, src], *active)


def block_reduce_sum(
    dst: LocalTensor,
    src: LocalTensor,
    repeat_times: Int,
    mask: Mask,
    dst_rep_stride: Int,
    src_blk_stride: Int,
    src_rep_stride: Int,
    is_set_mask: bool = True,
) -> None:
    """Add up the active lanes of each data block."""
    active = lanes(
        None, mask, repeat_times, (dst_rep_stride, src_blk_stride, src_rep_stride), is_set_mask
    )
    record("block_reduce_sum", [dst, src], *active)


def pair_reduce_sum(
    dst: LocalTensor,
    src: LocalTensor,
    repeat_times: Int,
    mask: Mask,
    dst_rep_stride: Int,
    src_blk_stride: Int,
    src_rep_stride: Int,
    is_set_mask: bool = True,
) -> None:
    """Add up each pair of neighbouring lanes."""
    active = lanes(
        None, mask, repeat_times, (dst_rep_stride, src_blk_stride, src_rep_stride), is_set_mask
    )
    record("pair_reduce_sum", [dst, src], *active)


def record_extremum(
    name: str,
    operands: list[LocalTensor],
    count: Int | None,
    mask: Mask | None,
    repeat_times: Int | None,
    stride: Int | None,
    cal_index: Bool,
) -> None:
    # After a count by position, this is what comes next.
    if isinstance(repeat_times, bool | Scalar) and stride is None:
        cal_index, repeat_times = repeat_times, None
    active = lanes(count, mask, repeat_times, given(stride))
    choose(
        cal_index,
        lambda: record(name, operands, ("order", ReduceOrder.ORDER_VALUE_INDEX), *active),
        lambda: record(name, operands, *active),
    )


def reduce_max(
    dst: LocalTensor,
    src: LocalTensor,
    work: LocalTensor,
    mask: Mask | None = None,
    repeat_times: Int | None = None,
    src_rep_stride: Int | None = None,
    cal_index: Bool = False,
    *,
    count: Int | None = None,
) -> None:
    """Find the largest of all active lanes; with `cal_index`, the bits of its index follow it."""
    record_extremum(
        "reduce_max", [dst, src, work], count, mask, repeat_times, src_rep_stride, cal_index
    )


def reduce_min(
    dst: LocalTensor,
    src: LocalTensor,
    work: LocalTensor,
    mask: Mask | None = None,
    repeat_times: Int | None = None,
    src_rep_stride: Int | None = None,
    cal_index: Bool = False,
    *,
    count: Int | None = None,
) -> None:
    """Find the smallest of all active lanes; with `cal_index`, the bits of its index follow it."""
    record_extremum(
        "reduce_min", [dst, src, work], count, mask, repeat_times, src_rep_stride, cal_index
    )


def reduce_sum(
    dst: LocalTensor,
    src: LocalTensor,
    work: LocalTensor,
    mask: Mask | None = None,
    repeat_times: Int | None = None,
    src_rep_stride: Int | None = None,
    is_set_mask: bool = True,
    *,
    count: Int | None = None,
) -> None:
    """Add up all active lanes."""
    active = lanes(count, mask, repeat_times, given(src_rep_stride), is_set_mask)
    record("reduce_sum", [dst, src, work], *active)


def sum(dst: LocalTensor, src: LocalTensor, params: SumParams) -> None:
    """Add up each row."""
    rows = expect(params, SumParams)
    record("sum", [dst, src], ("shape", rows.outter, rows.n), ("pitch", rows.inner))


def softmax(
    dst: LocalTensor, src: LocalTensor, rows: Int, cols: Int, pitch: Int | None = None
) -> None:
    """Take the softmax of each row. Rows start `pitch` elements apart, or else `cols`."""
    record("softmax", [dst, src], ("shape", rows, cols), *[("pitch", pitch)] * (pitch is not None))


def matmul(
    c: LocalTensor,
    a: LocalTensor,
    b: LocalTensor,
    m: Int,
    n: Int,
    k: Int,
    bias: LocalTensor | None = None,
    accumulate: Bool = False,
) -> None:
    """Set the float32 `c` to the product of `a`, which is `m` by `k`, and `b`; or add that."""
    operands = [c, a, b] if bias is None else [c, a, b, bias]
    choose(
        accumulate,
        lambda: record("matmul", operands, ("shape", m, n, k), ("mode", Choice.ACCUMULATE)),
        lambda: record("matmul", operands, ("shape", m, n, k)),
    )

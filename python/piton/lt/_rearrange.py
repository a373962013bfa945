"""The ops that move elements about."""

import functools
from collections.abc import Sequence
from typing import Any

from .._flow import choose
from .._places import fail
from ._recording import Mask, given, integer, lanes, record, record_int
from ._scalars import INT, Bool, Int, Scalar, compute, expect, require
from ._structs import (
    BrcbRepeatParams,
    Choice,
    GatherMaskParams,
    TransDataTo5HDParams,
    UnPadParams,
    UnPadTiling,
)
from ._tensors import LocalTensor, Tensor, bits_of, from_phy_addr

__all__ = [
    "brcb",
    "broadcast",
    "gather",
    "gather_mask",
    "scatter",
    "trans_data_to_5hd",
    "transpose",
    "unpad",
]


def gather(
    dst: LocalTensor,
    src: LocalTensor,
    offsets: LocalTensor,
    base: Int,
    mask: Mask | None = None,
    repeat_times: Int | None = None,
    dst_rep_stride: Int | None = None,
    *,
    count: Int | None = None,
) -> None:
    """Read each lane from `src`, at `base` plus its offset, both in bytes."""
    active = lanes(count, mask, repeat_times, given(dst_rep_stride))
    record("gather", [dst, src, offsets], ("base", base), *active)


def scatter(
    dst: LocalTensor,
    src: LocalTensor,
    offsets: LocalTensor,
    base: Int,
    mask: Mask | None = None,
    repeat_times: Int | None = None,
    src_rep_stride: Int | None = None,
    *,
    count: Int | None = None,
) -> None:
    """Write each lane into `dst`, at `base` plus its offset, both in bytes."""
    active = lanes(count, mask, repeat_times, given(src_rep_stride))
    record("scatter", [dst, src, offsets], ("base", base), *active)


def gather_mask(
    dst: LocalTensor,
    src: LocalTensor,
    bits_or_pattern: LocalTensor | Int,
    reduce_mode: Bool,
    mask: Int,
    params: GatherMaskParams,
) -> Scalar:
    """Pack the chosen lanes, and give their number. With `reduce_mode`, `mask` is a count."""
    how = expect(params, GatherMaskParams)
    operands: list[Tensor] = [dst, src]
    pattern = []
    if isinstance(bits_or_pattern, LocalTensor):
        operands.append(bits_of(bits_or_pattern))
    else:
        pattern.append(("pattern", bits_or_pattern))

    def counted() -> Scalar:
        require(
            (integer(how.repeat_times) <= 1) & (integer(how.src0_block_stride) == 1),
            "parameter",
            "has a count with {0} repeats and a block stride of {1}, which is missing from Piton; "
            "use 1 for both",
            how.repeat_times,
            how.src0_block_stride,
        )
        return record_int("gather_mask", operands, *pattern, ("count", mask))

    def repeated() -> Scalar:
        strides = "strides", how.src0_block_stride, how.src0_repeat_stride, how.src1_repeat_stride
        return record_int("gather_mask", operands, *pattern, ("repeat", how.repeat_times), strides)

    return choose(reduce_mode, counted, repeated)


def brcb(
    dst: LocalTensor, src: LocalTensor, repeat_times: Int, repeat_params: BrcbRepeatParams
) -> None:
    """Fill a data block with each element, eight to a repeat."""
    how = expect(repeat_params, BrcbRepeatParams)
    record(
        "brcb",
        [dst, src],
        ("repeat", repeat_times),
        ("strides", how.dst_blk_stride, how.dst_rep_stride),
    )


def transpose(dst: LocalTensor, src: LocalTensor) -> None:
    """Transpose a matrix of 16 by 16 elements of 16 bits."""
    record("transpose", [dst, src])


def broadcast(
    dim: int,
    axis: int,
    dst: LocalTensor,
    src: LocalTensor,
    dst_shape: Sequence[Int],
    src_shape: Sequence[Int],
) -> None:
    """Repeat a tensor of `dim` dimensions, which is 1 or 2, along an axis where its size is 1."""
    if dim not in (1, 2) or axis not in range(dim) or not len(dst_shape) == len(src_shape) == dim:
        fail("broadcast takes 1 or 2 dimensions, an axis among them, and a size for each")
    wanted, source = ([1, *map(integer, shape)][-2:] for shape in (dst_shape, src_shape))
    axis += 2 - dim
    require(
        (source[axis] == 1) & (source[1 - axis] == wanted[1 - axis]),
        "parameter",
        "cannot spread {0} by {1} elements over {2} by {3} along that axis",
        *source,
        *wanted,
    )
    record("broadcast", [dst, src], ("shape", *wanted), ("axis", axis))


def unpad(dst: LocalTensor, src: LocalTensor, params: UnPadParams, tiling: UnPadTiling) -> None:
    """Drop elements at both ends of each row."""
    pad, shape = expect(params, UnPadParams), expect(tiling, UnPadTiling)
    record(
        "unpad",
        [dst, src],
        ("shape", shape.src_height, shape.src_width),
        ("pad", pad.left_pad, pad.right_pad),
    )


def view_of_blocks(blocks: Sequence[LocalTensor]) -> tuple[LocalTensor, list[Any]]:
    """A view from the lowest of them on, and the elements from there to each."""
    if len(blocks) != 16:
        fail(f"this needs a list of 16 tensors, but has {len(blocks)}")
    addresses = [expect(block, LocalTensor).get_phy_addr() for block in blocks]
    lowest = functools.reduce(functools.partial(compute, "arith.minsi", INT), addresses)
    dtype = blocks[0].dtype
    return from_phy_addr(dtype, lowest), [(one - lowest) // dtype.itemsize for one in addresses]


def trans_data_to_5hd(
    dst_list: Sequence[LocalTensor], src_list: Sequence[LocalTensor], params: TransDataTo5HDParams
) -> None:
    """Transpose 16 data blocks into 16 others. Those of each list lie in one buffer."""
    how = expect(params, TransDataTo5HDParams)
    (dst, to), (src, start) = view_of_blocks(dst_list), view_of_blocks(src_list)
    halves = [
        Choice.HIGH if high else Choice.LOW for high in (how.dst_high_half, how.src_high_half)
    ]
    record(
        "trans_data_to_5hd",
        [dst, src],
        ("to", *to),
        ("from", *start),
        ("repeat", how.repeat_times),
        ("strides", how.dst_rep_stride, how.src_rep_stride),
        *[("halves", *halves)] * (dst.dtype.itemsize == 1),
    )

"""The mask register, and the element-wise ops that follow no family."""

from typing import Any

from ._recording import Mask, lanes, record
from ._scalars import Int, Number, expect
from ._structs import (
    CMPMODE,
    SELMODE,
    BinaryRepeatParams,
    CopyRepeatParams,
    MaskMode,
    RoundMode,
    UnaryRepeatParams,
    fields_of,
)
from ._tensors import LocalTensor, Tensor, bits_of, scalar_for

__all__ = [
    "arith_progression",
    "cast",
    "cast_from_int4",
    "cast_to_int4",
    "compare",
    "compare_scalar",
    "copy",
    "reset_mask",
    "select",
    "set_mask_count",
    "set_mask_norm",
    "set_vector_mask",
]


def copy(
    dst: LocalTensor,
    src: LocalTensor,
    mask: Mask | None = None,
    repeat_times: Int | None = None,
    repeat_params: CopyRepeatParams | None = None,
    is_set_mask: bool = True,
    *,
    count: Int | None = None,
) -> None:
    """Copy the active lanes within local memory."""
    active = lanes(
        count, mask, repeat_times, fields_of(repeat_params, CopyRepeatParams), is_set_mask
    )
    record("copy", [dst, src], *active)


def cast(
    dst: LocalTensor,
    src: LocalTensor,
    round_mode: RoundMode,
    mask: Mask | None = None,
    repeat_times: Int | None = None,
    repeat_params: UnaryRepeatParams | None = None,
    is_set_mask: bool = True,
    *,
    count: Int | None = None,
) -> None:
    """Convert the active lanes to the type of `dst`."""
    active = lanes(
        count, mask, repeat_times, fields_of(repeat_params, UnaryRepeatParams), is_set_mask
    )
    record("cast", [dst, src], ("round", expect(round_mode, RoundMode)), *active)


def cast_to_int4(
    dst: LocalTensor,
    src: LocalTensor,
    round_mode: RoundMode,
    mask: Mask | None = None,
    repeat_times: Int | None = None,
    repeat_params: UnaryRepeatParams | None = None,
    is_set_mask: bool = True,
    *,
    count: Int | None = None,
) -> None:
    """Convert from float16 to 4-bit integers, two of which lie in each int8 of `dst`."""
    active = lanes(
        count, mask, repeat_times, fields_of(repeat_params, UnaryRepeatParams), is_set_mask
    )
    record("cast_to_int4", [dst, src], ("round", expect(round_mode, RoundMode)), *active)


def cast_from_int4(
    dst: LocalTensor,
    src: LocalTensor,
    mask: Mask | None = None,
    repeat_times: Int | None = None,
    repeat_params: UnaryRepeatParams | None = None,
    is_set_mask: bool = True,
    *,
    count: Int | None = None,
) -> None:
    """Convert 4-bit integers, two of which lie in each int8 of `src`, to float16."""
    active = lanes(
        count, mask, repeat_times, fields_of(repeat_params, UnaryRepeatParams), is_set_mask
    )
    record("cast_from_int4", [dst, src], *active)


def compare(
    dst: LocalTensor,
    src0: LocalTensor,
    src1: LocalTensor,
    cmp_mode: CMPMODE,
    mask: Mask | None = None,
    repeat_times: Int | None = None,
    repeat_params: BinaryRepeatParams | None = None,
    is_set_mask: bool = True,
    *,
    count: Int | None = None,
) -> None:
    """Set a bit of `dst` for each lane, to whether the comparison holds."""
    active = lanes(
        count, mask, repeat_times, fields_of(repeat_params, BinaryRepeatParams), is_set_mask
    )
    record("compare", [bits_of(dst), src0, src1], ("mode", expect(cmp_mode, CMPMODE)), *active)


def compare_scalar(
    dst: LocalTensor,
    src0: LocalTensor,
    src1: Number,
    cmp_mode: CMPMODE,
    mask: Mask | None = None,
    repeat_times: Int | None = None,
    repeat_params: UnaryRepeatParams | None = None,
    is_set_mask: bool = True,
    *,
    count: Int | None = None,
) -> None:
    """Set a bit of `dst` for each lane, by comparing it with a number."""
    active = lanes(
        count, mask, repeat_times, fields_of(repeat_params, UnaryRepeatParams), is_set_mask
    )
    record(
        "compare_scalar",
        [bits_of(dst), src0, scalar_for(src0, src1)],
        ("mode", expect(cmp_mode, CMPMODE)),
        *active,
    )


def select(
    dst: LocalTensor,
    sel_mask: LocalTensor,
    src0: LocalTensor,
    src1: LocalTensor | Number,
    sel_mode: SELMODE,
    mask: Mask | None = None,
    repeat_times: Int | None = None,
    repeat_params: BinaryRepeatParams | None = None,
    is_set_mask: bool = True,
    *,
    count: Int | None = None,
) -> None:
    """Take each lane from `src0` where its bit is set, and from `src1` elsewhere."""
    other = src1 if isinstance(src1, Tensor) else scalar_for(src0, src1)
    active = lanes(
        count, mask, repeat_times, fields_of(repeat_params, BinaryRepeatParams), is_set_mask
    )
    record(
        "select",
        [dst, bits_of(sel_mask), src0, other],
        ("mode", expect(sel_mode, SELMODE)),
        *active,
    )


def arith_progression(
    dst: LocalTensor, first_value: Number, diff_value: Number, count: Int
) -> None:
    """Set element `i` to `first_value + i * diff_value`."""
    operands = [dst, scalar_for(dst, first_value), scalar_for(dst, diff_value)]
    record("arith_progression", operands, ("count", count))


def set_vector_mask(
    dtype: Any,
    length: Int | None = None,
    low: Int | MaskMode | None = None,
    mode: MaskMode = MaskMode.NORMAL,
    *,
    high: Int | None = None,
) -> None:
    """Set the mask register to `length` lanes or a count, or to a high and a low word."""
    if isinstance(low, MaskMode):
        mode = low
        low = None
    name = expect(mode, MaskMode).value
    record(
        "set_vector_mask",
        [],
        (name, length) if low is None else ("mask_bits", low, length if high is None else high),
    )


def reset_mask() -> None:
    """Set every bit of the mask register."""
    record("reset_mask", [])


def set_mask_count() -> None:
    """Enter counter mode, where the mask register holds a number of lanes."""
    record("set_mask_count", [])


def set_mask_norm() -> None:
    """Enter normal mode, where the mask register holds a bit for each lane."""
    record("set_mask_norm", [])

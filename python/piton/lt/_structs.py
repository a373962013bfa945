"""Ascend C's enums and structs."""

import enum
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from ._recording import Keyword
from ._scalars import Bool, Int, Number, expect

__all__ = [
    "CMPMODE",
    "SELMODE",
    "BinaryRepeatParams",
    "BrcbRepeatParams",
    "CacheLine",
    "CopyRepeatParams",
    "DataCopyExtParams",
    "DataCopyPadExtParams",
    "DataCopyParams",
    "GatherMaskParams",
    "HardEvent",
    "MaskMode",
    "MrgSort4Info",
    "PipeID",
    "ReduceOrder",
    "RoundMode",
    "SumParams",
    "TPosition",
    "TopKInfo",
    "TransDataTo5HDParams",
    "UnPadParams",
    "UnPadTiling",
    "UnaryRepeatParams",
]


def fields_of(given: Any, kind: type[Any]) -> tuple[Any, ...] | None:
    """In their order, or None for None."""
    if given is None:
        return None
    return tuple([getattr(expect(given, kind), name) for name in kind.__slots__])


class TPosition(enum.Enum):
    """Where a buffer lies. Those of the cube unit all count as L1, which only copies reach."""

    GM, VECIN, VECOUT, VECCALC, A1, A2, B1, B2, C1, C2, CO1, CO2, TSCM = range(13)
    LCM = VECCALC


class RoundMode(Keyword):
    CAST_NONE, CAST_RINT, CAST_FLOOR, CAST_CEIL = "none", "rint", "floor", "ceil"
    CAST_ROUND, CAST_TRUNC, CAST_ODD = "round", "trunc", "odd"


class CMPMODE(Keyword):
    LT, GT, EQ, LE, GE, NE = "lt", "gt", "eq", "le", "ge", "ne"


class SELMODE(Keyword):
    VSEL_CMPMASK_SPR = "cmpmask_spr"
    VSEL_TENSOR_SCALAR_MODE = "tensor_scalar"
    VSEL_TENSOR_TENSOR_MODE = "tensor_tensor"


class ReduceOrder(Keyword):
    ORDER_VALUE_INDEX, ORDER_INDEX_VALUE = "value_index", "index_value"
    ORDER_ONLY_VALUE, ORDER_ONLY_INDEX = "only_value", "only_index"


class MaskMode(Keyword):
    NORMAL, COUNTER = "mask", "count"


class CacheLine(Keyword):
    SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE = "line", "all"


class PipeID(Keyword):
    PIPE_S, PIPE_V, PIPE_MTE2, PIPE_MTE3, PIPE_ALL = "s", "v", "mte2", "mte3", "all"


class HardEvent(Keyword):
    """The pipe that sets a flag, and the one that waits for it."""

    S_V, S_MTE2, S_MTE3 = "s, v", "s, mte2", "s, mte3"
    V_S, V_MTE2, V_MTE3 = "v, s", "v, mte2", "v, mte3"
    MTE2_S, MTE2_V, MTE2_MTE3 = "mte2, s", "mte2, v", "mte2, mte3"
    MTE3_S, MTE3_V, MTE3_MTE2 = "mte3, s", "mte3, v", "mte3, mte2"


class Choice(Keyword):
    """The keywords that the API chooses by a bool or a number."""

    ACCUMULATE, EXHAUSTED, ALL, PAIR = "accumulate", "exhausted", "all", "pair"
    LARGEST, SMALLEST, LOW, HIGH = "largest", "smallest", "low", "high"


@dataclass(slots=True)
class UnaryRepeatParams:
    """Strides in data blocks, between the blocks of a repeat and between repeats."""

    dst_blk_stride: Int = 1
    src_blk_stride: Int = 1
    dst_rep_stride: Int = 8
    src_rep_stride: Int = 8


@dataclass(slots=True)
class BinaryRepeatParams:
    """Strides in data blocks, between the blocks of a repeat and between repeats."""

    dst_blk_stride: Int = 1
    src0_blk_stride: Int = 1
    src1_blk_stride: Int = 1
    dst_rep_stride: Int = 8
    src0_rep_stride: Int = 8
    src1_rep_stride: Int = 8


@dataclass(slots=True)
class CopyRepeatParams:
    """The strides of `copy`, which mean what those of `UnaryRepeatParams` do."""

    dst_stride: Int = 1
    src_stride: Int = 1
    dst_repeat_size: Int = 8
    src_repeat_size: Int = 8


@dataclass(slots=True)
class DataCopyParams:
    """Rows, their length and the gaps between them; in data blocks for `data_copy`."""

    block_count: Int = 1
    block_len: Int = 0
    src_stride: Int = 0
    dst_stride: Int = 0


@dataclass(slots=True)
class DataCopyExtParams:
    """Rows of `block_len` bytes. A gap is in bytes in global memory, and in data blocks locally."""

    block_count: Int = 1
    block_len: Int = 0
    src_stride: Int = 0
    dst_stride: Int = 0
    rsv: Int = 0


@dataclass(slots=True)
class DataCopyPadExtParams:
    """The elements to leave on each side of a row, and with `is_pad` what they hold."""

    is_pad: Bool = False
    left_padding: Int = 0
    right_padding: Int = 0
    padding_value: Number = 0


@dataclass(slots=True)
class GatherMaskParams:
    src0_block_stride: Int = 1
    repeat_times: Int = 0
    src0_repeat_stride: Int = 8
    src1_repeat_stride: Int = 8


@dataclass(slots=True)
class BrcbRepeatParams:
    dst_blk_stride: Int = 1
    dst_rep_stride: Int = 8


@dataclass(slots=True)
class UnPadParams:
    left_pad: Int = 0
    right_pad: Int = 0


@dataclass(slots=True)
class UnPadTiling:
    src_height: Int = 0
    src_width: Int = 0


@dataclass(slots=True)
class TransDataTo5HDParams:
    dst_high_half: bool = False
    src_high_half: bool = False
    repeat_times: Int = 1
    dst_rep_stride: Int = 0
    src_rep_stride: Int = 0


@dataclass(slots=True)
class SumParams:
    """`outter` rows of `n` elements, which start `inner` elements apart."""

    outter: Int = 1
    inner: Int = 0
    n: Int = 0


@dataclass(slots=True)
class TopKInfo:
    """`outter` rows of `n` elements, which start `inner` elements apart."""

    outter: Int = 1
    inner: Int = 0
    n: Int = 0


@dataclass(slots=True)
class MrgSort4Info:
    """The records of each list. `valid_bit` is 0b11, 0b111 or 0b1111, for two to four lists."""

    element_lengths: Sequence[Int] = field(default_factory=lambda: [0, 0, 0, 0])
    if_exhausted_suspension: Bool = False
    valid_bit: Int = 0
    repeat_times: Int = 1

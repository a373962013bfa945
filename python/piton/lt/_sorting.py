"""Sorting records of a score and an index."""

from dataclasses import dataclass

from .._flow import choose
from ._recording import integer, record, record_int
from ._scalars import Bool, Int, Scalar, expect, require
from ._structs import Choice, MrgSort4Info, TopKInfo
from ._tensors import LocalTensor

__all__ = ["MrgSortSrcList", "extract", "get_mrg_sort_result", "mrg_sort", "sort32", "top_k"]


@dataclass(slots=True)
class MrgSortSrcList:
    """Sorted lists. Those that `valid_bit` leaves out may be missing."""

    src1: LocalTensor | None = None
    src2: LocalTensor | None = None
    src3: LocalTensor | None = None
    src4: LocalTensor | None = None


def sort32(dst: LocalTensor, scores: LocalTensor, indices: LocalTensor, repeat_times: Int) -> None:
    """Sort each 32 scores, largest first, into records with their indices."""
    record("sort32", [dst, scores, indices], ("repeat", repeat_times))


def extract(scores: LocalTensor, indices: LocalTensor, src: LocalTensor, repeat_times: Int) -> None:
    """Take records apart, 32 to a repeat."""
    record("extract", [scores, indices, src], ("repeat", repeat_times))


def mrg_sort(dst: LocalTensor, src: MrgSortSrcList, params: MrgSort4Info) -> None:
    """Merge two to four sorted lists of records."""
    given, how = expect(src, MrgSortSrcList), expect(params, MrgSort4Info)
    lists, valid = [given.src1, given.src2, given.src3, given.src4], integer(how.valid_bit)
    message = "has a valid_bit of {0}; use 3, 7 or 15, for two to four lists"
    require((valid == 3) | (valid == 7) | (valid == 15), "parameter", message, valid)

    def merge(number: int) -> None:
        operands, lengths = [dst, *lists[:number]], ("lengths", *how.element_lengths[:number])
        choose(
            how.if_exhausted_suspension,
            lambda: record("mrg_sort", operands, lengths, ("until", Choice.EXHAUSTED)),
            lambda: record("mrg_sort", operands, lengths, ("repeat", how.repeat_times)),
        )

    choose(
        valid == 15,
        lambda: merge(4),
        lambda: choose(valid == 7, lambda: merge(3), lambda: merge(2)),
    )


def get_mrg_sort_result() -> tuple[Scalar, ...]:
    """Give the records that the last merge took from each of its four lists."""
    return tuple(record_int("get_mrg_sort_result", [], ("at", position)) for position in range(4))


def top_k(
    values: LocalTensor,
    indices: LocalTensor,
    src: LocalTensor,
    src_index: LocalTensor | None,
    finish: LocalTensor | None,
    k: Int,
    tiling: object,
    info: TopKInfo,
    is_largest: Bool = True,
    is_init_index: bool = False,
    is_has_finish: bool = False,
) -> None:
    """Find the `k` largest elements of each row, or the smallest. `tiling` has no effect."""
    rows = expect(info, TopKInfo)
    operands = [values, indices, src, *[src_index] * is_init_index, *[finish] * is_has_finish]
    clauses = ("shape", rows.outter, rows.n), ("pitch", rows.inner), ("count", k)
    choose(
        is_largest,
        lambda: record("top_k", operands, *clauses, ("order", Choice.LARGEST)),
        lambda: record("top_k", operands, *clauses, ("order", Choice.SMALLEST)),
    )

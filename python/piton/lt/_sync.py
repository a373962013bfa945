"""Blocks, and what orders pipes and blocks."""

from .._places import fail
from ._ir import builder
from ._recording import record
from ._scalars import INT, Int, Scalar, expect
from ._structs import CacheLine, Choice, HardEvent, PipeID
from ._tensors import GlobalTensor, LocalTensor, Tensor

__all__ = [
    "PIPE_ALL",
    "PIPE_MTE2",
    "PIPE_MTE3",
    "PIPE_S",
    "PIPE_V",
    "cross_core_set_flag",
    "cross_core_wait_flag",
    "data_cache_clean_and_invalid",
    "get_block_idx",
    "get_block_num",
    "ib_set",
    "ib_wait",
    "pipe_barrier",
    "set_flag",
    "sync_all",
    "wait_flag",
]

PIPE_S, PIPE_V, PIPE_ALL = PipeID.PIPE_S, PipeID.PIPE_V, PipeID.PIPE_ALL
PIPE_MTE2, PIPE_MTE3 = PipeID.PIPE_MTE2, PipeID.PIPE_MTE3


def get_block_idx() -> Scalar:
    """Give this block's number, from 0."""
    return builder().once(Scalar(INT), "lt.get_block_idx : index")


def get_block_num() -> Scalar:
    """Give the number of blocks launched."""
    number = builder().once(Scalar(INT), "lt.get_block_num : index")
    number.is_positive = True
    return number


def set_flag(event: HardEvent, event_id: Int) -> None:
    """Set a flag once the first pipe has finished its earlier ops."""
    record("set_flag", [], ("pipes", expect(event, HardEvent)), ("id", event_id))


def wait_flag(event: HardEvent, event_id: Int) -> None:
    """Make the second pipe wait for a flag, and clear it."""
    record("wait_flag", [], ("pipes", expect(event, HardEvent)), ("id", event_id))


def pipe_barrier(pipe: PipeID) -> None:
    """Order the ops of one pipe, or of all."""
    record("pipe_barrier", [], ("pipe", expect(pipe, PipeID)))


def sync_all() -> None:
    """Hold the block until every block has reached a `sync_all`."""
    record("sync_all", [])


def cross_core_set_flag(mode_id: int, pipe: PipeID, flag_id: Int) -> None:
    """Count this block in for a flag: in mode 0 that of all blocks, and in mode 1 its pair's."""
    if mode_id not in (0, 1):
        fail(f"cross_core_set_flag takes the mode 0 or 1, not {mode_id}")
    record(
        "cross_core_set_flag", [], ("mode", Choice.PAIR if mode_id else Choice.ALL), ("id", flag_id)
    )


def cross_core_wait_flag(flag_id: Int) -> None:
    """Hold the block until a shared flag is raised."""
    record("cross_core_wait_flag", [], ("id", flag_id))


def ib_set(flags: GlobalTensor, work: LocalTensor, block_idx: Int, event_id: Int) -> None:
    """Wait until a flag in global memory is 0, and make it 1."""
    record("ib_set", [flags, work], ("block", block_idx), ("id", event_id), written=flags)


def ib_wait(flags: GlobalTensor, work: LocalTensor, block_idx: Int, event_id: Int) -> None:
    """Wait until a flag in global memory is not 0, and make it 0."""
    record("ib_wait", [flags, work], ("block", block_idx), ("id", event_id), written=flags)


def data_cache_clean_and_invalid(cache_line: CacheLine, tensor: Tensor) -> None:
    """Write back the scalar cache: the line where a tensor starts, or all of it."""
    record("data_cache_clean_and_invalid", [tensor], ("mode", expect(cache_line, CacheLine)))

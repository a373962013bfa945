"""The pipe, its queues and its buffers."""

from typing import Any, NamedTuple, TypeVar

from .._flow import changing, read
from .._places import fail
from ._dtypes import DTYPES, element_of
from ._ir import Value
from ._recording import integer, record, record_int
from ._scalars import Int, Scalar, expect, refuse
from ._structs import HardEvent, PipeID, TPosition
from ._tensors import (
    MIXED,
    LocalTensor,
    TensorKind,
    make_buffer,
    position_of,
    record_owner,
    tensor,
    viewed_as,
)
from ._text import LIFETIME

__all__ = ["TBuf", "TPipe", "TQue", "TQueBind", "get_tpipe_ptr"]

Storage = TypeVar("Storage")


class QueueKind(NamedTuple):
    position: str


class Queue(Value):
    """Its buffers are bytes, and lend any type. `bytes` is given if it is a constant."""

    __slots__ = ("bytes", "kind")

    def __init__(self, kind: QueueKind, bytes: int | None = None) -> None:
        super().__init__(f"!lt.queue<?xui8, {kind.position}>")
        self.kind, self.bytes = kind, bytes


def initialized(owner: object, kind: type[Storage]) -> Storage:
    if not hasattr(owner, "storage"):
        fail(f"this {type(owner).__name__} has no memory; call init_buffer on it first")
    return expect(read(owner.storage, f"the memory of this {type(owner).__name__}"), kind)


class TQueBind:
    """A queue whose buffers are filled at `src`, and emptied at `dst`."""

    storage: Queue

    def __init__(self, src: TPosition, dst: TPosition, depth: Int = 1) -> None:
        self.position = position_of(dst if src is TPosition.GM else src)
        self.is_between_copies = (src, dst) == (TPosition.VECIN, TPosition.VECOUT)
        self.depth = depth

    def _take(self, name: str, dtype: Any) -> LocalTensor:
        queue, element = initialized(self, Queue), element_of(dtype)
        length = queue.bytes and queue.bytes // DTYPES[element].itemsize
        record(
            name, [queue], result=(taken := LocalTensor(TensorKind(element, self.position), length))
        )
        return taken

    def _give(self, name: str, given: LocalTensor, *clauses: tuple[Any, ...]) -> None:
        if tensor(given).kind.position == MIXED:
            given = viewed_as(given, LocalTensor(given.kind._replace(position=self.position)))
        record(name, [initialized(self, Queue), given], *clauses)

    def alloc_tensor(self, dtype: Any) -> LocalTensor:
        """Take a free buffer, whose contents are undefined."""
        return self._take("alloc_tensor", dtype)

    def enque(self, tensor: LocalTensor) -> None:
        """Queue the buffer that a tensor is a view of."""
        self._give("enque", tensor)

    def enque_between(self, src: TPosition, dst: TPosition, tensor: LocalTensor) -> None:
        """Queue a buffer for two other pipes than the queue's own."""
        filler = PipeID.PIPE_MTE2 if src in (TPosition.GM, TPosition.VECIN) else PipeID.PIPE_V
        emptier = PipeID.PIPE_MTE3 if dst in (TPosition.GM, TPosition.VECOUT) else PipeID.PIPE_V
        self._give("enque_between", tensor, ("pipes", filler, emptier))

    def deque(self, dtype: Any) -> LocalTensor:
        """Take the buffer that has been queued longest."""
        return self._take("deque", dtype)

    def free_tensor(self, tensor: LocalTensor) -> None:
        """Give a buffer back. Its views may not be used again."""
        self._give("free_tensor", tensor)


class TQue(TQueBind):
    """A queue, of whose buffers at most `depth` may be queued at once."""

    def __init__(self, pos: TPosition, depth: Int = 1) -> None:
        super().__init__(TPosition.GM, pos, depth)


class TBuf:
    """One buffer. The pipes that use it need flags between them, as on the device."""

    storage: LocalTensor

    def __init__(self, pos: TPosition = TPosition.VECCALC) -> None:
        self.position = position_of(pos)

    def get(self, dtype: Any, length: Int | None = None) -> LocalTensor:
        """View all of it, or its first elements."""
        whole = initialized(self, LocalTensor).reinterpret_cast(dtype)
        return whole if length is None else whole[:length]

    def get_with_offset(self, dtype: Any, length: Int, offset: Int) -> LocalTensor:
        """View `length` elements, from `offset` bytes on."""
        return initialized(self, LocalTensor)[offset:].reinterpret_cast(dtype)[:length]


class TPipe:
    """Hands out a block's local memory, and the ids of its flags."""

    def init_buffer(
        self, target: TQueBind | TBuf, num: Int | None = None, len: Int | None = None
    ) -> None:
        """Give a queue `num` buffers of `len` bytes, or a `TBuf` its bytes; rounded up to 32."""
        sizes = [integer(size) for size in (num, len) if size is not None]
        if not isinstance(target, TQueBind | TBuf):
            refuse(target, "a TQue or a TBuf")
        if (num is None or len is None) != isinstance(target, TBuf) or not sizes:
            fail("init_buffer takes a queue, its buffers and their bytes; or a TBuf and its bytes")
        bytes = (sizes[-1] + 31) // 32 * 32
        if isinstance(target, TBuf):
            kind = TensorKind("ui8", target.position)
            changing(target).storage = make_buffer(kind, bytes, LIFETIME + " {{manual_sync}}")
            return
        queue = Queue(QueueKind(target.position), bytes if isinstance(bytes, int) else None)
        # A depth of 0 sets no limit.
        depth = [] if type(target.depth) is int and target.depth == 0 else [("depth", target.depth)]
        pipes = [("pipes", HardEvent.MTE2_MTE3)] * target.is_between_copies
        record_owner(
            "queue", queue, ("buffers", sizes[0]), ("size", bytes), *depth, *pipes, tail=LIFETIME
        )
        changing(target).storage = queue

    def reset(self) -> None:
        """Give up all buffers, queues and ids."""
        record("reset_pipe", [])

    def alloc_event_id(self, event: HardEvent) -> Scalar:
        """Take the lowest free id for flags between two pipes."""
        return record_int("alloc_event_id", [], ("pipes", expect(event, HardEvent)))

    def fetch_event_id(self, event: HardEvent) -> Scalar:
        """Give that id, and leave it free."""
        return record_int("fetch_event_id", [], ("pipes", expect(event, HardEvent)))

    def release_event_id(self, event: HardEvent, event_id: Int) -> None:
        """Free an id that `alloc_event_id` took."""
        record("release_event_id", [], ("pipes", expect(event, HardEvent)), ("id", event_id))


def get_tpipe_ptr() -> TPipe:
    """Give the block's pipe, for which any `TPipe` stands."""
    return TPipe()

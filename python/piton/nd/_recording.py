"""Records an op where this thread stands: in its queue, or in the region that is being traced."""

import contextlib
import threading
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from .. import _flow
from .._places import Place, caller, here
from ._eager import Queue
from ._graph import Region, Result
from ._inference import infer
from ._operators import IDENTITY, Operator, Primitive
from ._tensor import Tensor, computed, from_known
from ._types import TensorType

if TYPE_CHECKING:
    from ._tape import Recording
    from ._trace import Trace


class Context:
    __slots__ = ("queue", "regions", "tapes", "trace")

    def __init__(self, queue: Queue, trace: "Trace | None" = None) -> None:
        self.queue, self.trace = queue, trace
        # The open ones, from the outermost.
        self.regions: list[Region] = []
        self.tapes: list[Recording] = []


class State(threading.local):
    def __init__(self) -> None:
        self.context = Context(Queue())


STATE = State()


@contextlib.contextmanager
def new_context(trace: "Trace | None" = None) -> Iterator[Context]:
    """No tape sees the ops in it. Without a trace they are eager."""
    outer = STATE.context
    STATE.context = Context(outer.queue, trace)
    try:
        with _flow.suspended():
            yield STATE.context
    finally:
        STATE.context = outer


def is_tracing() -> bool:
    return STATE.context.trace is not None


def can_look(x: object) -> bool:
    """Whether a tensor or a variable has elements, or can be given them."""
    if isinstance(x, Tensor):
        return x._owner is None or x._owner.is_eager
    return not is_tracing()


def add(
    operator: Operator,
    operands: Sequence[Tensor],
    results: Sequence[Result],
    place: Place | None = None,
) -> list[Tensor]:
    """Record a node whose results are known. One with a place of its own is part of a larger op."""
    context = STATE.context
    tapes = context.tapes
    if context.trace:
        place = place or here()
        made = context.regions[-1].add(operator, operands, results, place)
    else:
        # A cut would make a result of each value that a tape holds.
        may_cut = place is None and not tapes
        place = place or caller()
        made = context.queue.append(operator, operands, results, place, may_cut)
    for tape in tapes:
        tape.note(operator, operands, made, place)
    return made


def record_all(operator: Primitive, *operands: Tensor) -> list[Tensor]:
    results = infer(
        operator, *[x._type if x._known is None else (x._type, x._known) for x in operands]
    )
    known = results[0][1] if len(results) == 1 else None
    # The compiler has worked out this piece of arithmetic on shapes.
    if known is not None and None not in known:
        return [from_known(results[0][0], known)]
    return add(operator, operands, results)


def record(operator: Primitive, *operands: Tensor) -> Tensor:
    return record_all(operator, *operands)[0]


def with_type(x: Tensor, type: TensorType) -> Tensor:
    """The same tensor with more or fewer static sizes, which are checked at run time."""
    return x if x._type == type else add(IDENTITY, [x], [(type, None)])[0]


def twin(x: Tensor) -> Tensor:
    """The same tensor as another object, which a tape tells from the first."""
    owner = x._owner
    return (
        owner.twin(x)
        if isinstance(owner, Queue | Region)
        else computed(x._type, x._look(), x._known)
    )


def replay(
    region: Region, values: dict[int, Tensor], outputs: Sequence[int], with_effects: bool
) -> list[Tensor]:
    """Record a region's nodes once more, here. `values` has its parameters, and gets the rest."""
    values.update(region.inputs)
    for position in region.needed_nodes(outputs, with_effects, given=values):
        operator, operands, first, end = region.nodes[position]
        results = [(type, None) for type in region.types[first:end]]
        made = add(
            operator, [values[index] for index in operands], results, region.places[position]
        )
        values.update(enumerate(made, first))
    return [values[index] for index in outputs]

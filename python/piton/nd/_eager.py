"""The ops that wait to run until a value is looked at."""

import threading
import weakref
from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING

from .._places import Place
from ._graph import Graph, Result
from ._literals import Array
from ._programs import Fault, Program, result_for
from ._tensor import Tensor, computed
from ._types import tensor_type
from ._variants import program_for
from .errors import RunError

if TYPE_CHECKING:
    from ._operators import Operator

# A loop that never looks is cut where it comes round, so that its graphs repeat. Each is then worth
# a call, and still quick to compile.
FEWEST_NODES, MOST_NODES = 16, 256
# A cut under a tape makes a result of each value, so there a loop must have gone on for longer.
FEWEST_TAPED_NODES = 64


class Failure:
    """Owns the tensors that depend on an op that has failed."""

    is_eager = True

    def __init__(self, message: str) -> None:
        self.message = message

    def evaluate(self, x: Tensor) -> None:
        raise RunError(self.message)


class Queue(Graph):
    """Each thread has one. It does not keep its tensors alive, so it can tell which are wanted."""

    is_eager = True

    def __init__(self) -> None:
        self.lock = threading.RLock()
        super().__init__()

    def clear(self) -> None:
        super().clear()
        self.results: list[weakref.ref[Tensor]] = []
        # Where each op of the user's code has first been recorded.
        self.first_positions: dict[Hashable, int] = {}

    def admit(self, x: Tensor) -> None:
        x._look()

    def append(
        self,
        operator: "Operator",
        operands: Sequence[Tensor],
        results: Sequence[Result],
        place: Place,
        may_cut: bool,
    ) -> list[Tensor]:
        # This may wait for another thread's queue, so it comes ahead of the lock.
        for x in operands:
            if x._owner is not None and x._owner is not self:
                x._look()
        if operator.has_effect:
            return run_at_once(operator, operands, results, place)
        with self.lock:
            count = len(self.nodes)
            site = (id(place[0][0]), place[0][1], operator) if place else operator
            first = self.first_positions.setdefault(site, count)
            fewest = FEWEST_NODES if may_cut else FEWEST_TAPED_NODES
            if count >= MOST_NODES or count - first >= fewest:
                self.flush()
                self.first_positions[site] = 0
            made = self.add(operator, operands, results, place)
            self.results += map(weakref.ref, made)
        return made

    def twin(self, x: Tensor) -> Tensor:
        with self.lock:
            if x._owner is not self:
                return computed(x._latest_type(), x._look())
            made = super().twin(x)
            self.results.append(weakref.ref(made))
        return made

    def cut(self) -> None:
        """Say that this is a good place to run what has been recorded."""
        if len(self.nodes) >= FEWEST_NODES:
            self.flush()

    def evaluate(self, x: Tensor) -> None:
        self.flush()
        if x._owner is self:
            raise RunError(
                "this tensor was being recorded when an exception came; compute it again"
            )
        x._look()

    def flush(self) -> None:
        """Compute each tensor that is still held. One that cannot be computed gets the error."""
        with self.lock:
            held = [
                x for result in self.results if (x := result()) is not None and x._owner is self
            ]
            while held:
                try:
                    self.compute(held)
                    break
                except Fault as fault:
                    held = self.spoil(held, fault)
            self.clear()

    def compute(self, held: Sequence[Tensor]) -> None:
        outputs = tuple({x._index: None for x in held})
        program = program_for(self, outputs)
        inputs = self.inputs
        results = program.run(tuple([inputs[index]._array for index in program.parameters]), self)
        arrays: dict[int, Array] = dict(zip(outputs, results, strict=True))
        for x in held:
            x._array = arrays[x._index]
            if not x._type.is_static:
                x._type = tensor_type(x._type.dtype, x._array.shape)
            x._owner = x._known = None

    def spoil(self, held: Sequence[Tensor], fault: Fault) -> list[Tensor]:
        """Give the tensors that do not depend on the fault."""
        spoiled = set() if fault.position is None else self.dependents_of(fault.position)
        failure = Failure(str(fault))
        for x in [x for x in held if x._index in spoiled] or held:
            x._owner = failure
        return [x for x in held if x._owner is self]


def run_at_once(
    operator: "Operator", operands: Sequence[Tensor], results: Sequence[Result], place: Place
) -> list[Tensor]:
    """An op with an effect gets a graph of its own, so no fault elsewhere makes it run twice."""
    graph = Queue()
    outputs = tuple(x._index for x in graph.add(operator, operands, results, place))
    program: Program = program_for(graph, outputs)
    try:
        arrays = program.run(tuple(graph.inputs[at]._array for at in program.parameters), graph)
    except Fault as fault:
        raise fault.for_user() from None
    return [result_for(type, array) for (type, _), array in zip(results, arrays, strict=True)]

"""Records the control flow of a kernel as `scf` ops."""

from collections.abc import Sequence
from typing import Any

from .._flow import Counter
from .._places import here
from . import _scalars
from ._builtins import STAND_INS, StandIn
from ._ir import Builder, Op, Region, Value
from ._queues import Queue, QueueKind
from ._scalars import BOOL, INT, Scalar, kind_of
from ._tensors import GLOBAL, MIXED, Tensor, TensorKind, viewed_as

Kind = Any


def value_of(kind: Kind) -> Any:
    if isinstance(kind, QueueKind):
        return Queue(kind)
    return kind.make() if isinstance(kind, TensorKind) else Scalar(kind)


def has_effect(*regions: Region) -> bool:
    return any(op.has_effect for region in regions for op in region.ops)


class KernelBackend:
    records_python_loops, allows_python_effects = True, False
    is_positive = staticmethod(_scalars.is_positive)
    select = staticmethod(_scalars.select)

    def __init__(self, builder: Builder) -> None:
        self.builder = builder

    def is_value(self, value: object) -> bool:
        return isinstance(value, Value)

    def is_visible(self, value: Any) -> bool:
        return bool(value.region.is_open)

    def common_kind(self, values: Sequence[Any]) -> Kind:
        if all(map(kind_of, values)):
            return _scalars.widest(*values)
        if not all(isinstance(value, Tensor | Queue) for value in values):
            return None
        first, *others = kinds = {value.kind for value in values}
        if not others:
            return first
        is_alike = all(isinstance(kind, TensorKind) and kind[0] == first[0] for kind in kinds)
        is_unified = all(kind.position not in (GLOBAL, "l1") for kind in kinds)
        return first._replace(position=MIXED) if is_alike and is_unified else None

    def describe(self, value: Any) -> str:
        return "a queue" if isinstance(value, Queue) else f"a {repr(value)[1:-1]}"

    def convert(self, value: Any, kind: Kind) -> Any:
        if isinstance(kind, TensorKind):
            return viewed_as(value, kind.make())
        return value if isinstance(kind, QueueKind) else _scalars.convert(value, kind)

    def placeholder(self, kind: Kind) -> Any:
        made = value_of(kind)
        if isinstance(kind, QueueKind):
            return self.builder.once(made, f"lt.queue buffers(1) size(0) : {made.type}")
        if not isinstance(kind, TensorKind):
            return _scalars.convert(0, kind)
        if kind.position == GLOBAL:
            size = _scalars.convert(0, INT)
            return self.builder.once(made, f"memref.alloca({{}}) : {made.type}", size)
        return self.builder.once(made, f"lt.alloc size(0) : {made.type}")

    def truth(self, value: Any) -> Any:
        return _scalars.truth(value) if isinstance(value, Scalar) else bool(value)

    def require(self, holds: Any, fault: str, message: str, *values: Any) -> None:
        _scalars.require(holds, fault, message, *values)

    def stand_in(self, function: object) -> StandIn | None:
        return STAND_INS.get(id(function))

    def items_of(self, value: Any) -> None:
        return None

    def count_ops(self) -> int:
        return self.builder.effects

    def new_region(self) -> Region:
        return Region()

    def extend(self, region: Region) -> None:
        region.is_rest = True

    def enter(self, region: Region) -> None:
        region.is_open = True
        self.builder.regions.append(region)

    def leave(self) -> None:
        self.builder.regions.pop().is_open = False

    def add_argument(self, region: Region, kind: Kind) -> Any:
        argument = value_of(kind)
        argument.region = region
        return argument

    def add_branch(
        self, condition: Any, sides: Sequence[tuple[Region, Sequence[Any]]], kinds: Sequence[Kind]
    ) -> Sequence[Any]:
        results = [value_of(kind) for kind in kinds]
        for region, passed in sides:
            region.yielded = passed
            for result, value in zip(results, passed, strict=True):
                result.needs = [*result.needs, value]
        regions = [region for region, _ in sides]
        self.builder.add(Op("scf.if", [condition], results, here(), has_effect(*regions), regions))
        return results

    def add_loop(
        self,
        body: Region,
        carried: Sequence[tuple[Kind, Any, Any, Any]],
        counter: Counter | None,
        goes_on: tuple[Any, Any],
    ) -> Sequence[Any]:
        wanted = len(carried)
        if counter and goes_on[1] is True:
            name, control = "scf.for", counter.argument
            operands = [_scalars.convert(bound, INT) for bound in counter[1:]]
        else:
            starts, continues = goes_on
            self.enter(body)
            if counter:
                following = counter.argument + counter.step
                continues = (following < counter.stop) & continues
            name, control = "scf.while", _scalars.convert(continues, BOOL)
            self.leave()
            if counter:
                start = _scalars.convert(counter.start, INT)
                carried = [*carried, (INT, start, counter.argument, following)]
                starts = start < counter.stop
            operands = [_scalars.convert(starts, BOOL)]
        results = [value_of(kind) for kind, *_ in carried]
        for result, (_, first, argument, following) in zip(results, carried, strict=True):
            result.needs, argument.needs = [argument], [first, following, result]
        body.yielded = [following for *_, following in carried]
        op = Op(name, operands, results, here(), name == "scf.while" or has_effect(body), [body])
        op.firsts, op.arguments = [one[1] for one in carried], [one[2] for one in carried]
        op.control = control
        self.builder.add(op)
        return results[:wanted]

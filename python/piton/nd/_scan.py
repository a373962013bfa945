"""`scan` and `map_fn`, which stack what each round gives."""

from collections.abc import Callable, Sequence
from typing import Any

from .. import _flow
from ._backend import TensorBackend, length_of
from ._control import like, refuse_options, sequences_of, slices_at, with_tensors
from ._convert import to_tensor
from ._creation import zeros
from ._dtypes import as_dtype
from ._graph import Region
from ._nest import flatten, map_structure, pack_sequence_as
from ._operators import Scan
from ._recording import STATE, add, is_tracing, with_type
from ._shapes import TensorSpec
from ._shaping import concat, stack
from ._tensor import Tensor
from ._trace import Slot
from ._types import TensorType, common_type, tensor_type
from .errors import DTypeError, ShapeError

__all__ = ["map_fn", "scan"]

# It takes the accumulators and the slices, and gives the next accumulators and then what else is
# to be stacked.
Step = Callable[[list[Tensor], list[Tensor]], list[Tensor]]


class Round:
    """One trace of a step. It carries the accumulators, and then the variables of some slots."""

    def __init__(
        self,
        step: Step,
        carried: Sequence[TensorType],
        slots: Sequence[Slot],
        rows: Sequence[TensorType],
    ) -> None:
        context = STATE.context
        assert context.trace is not None
        self.body, self.backend = Region(), TensorBackend(context)
        self.accumulators = [self.body.add_parameter(type) for type in carried]
        self.contents = [self.body.add_parameter(slot.anchor._type) for slot in slots]
        self.slices = [self.body.add_parameter(type) for type in rows]
        outside = {slot: slot.contents for slot in context.trace.slots.values()}
        for slot, parameter in zip(slots, self.contents, strict=True):
            _flow.changing(slot).contents = parameter
        self.backend.enter(self.body)
        try:
            self.given = step(self.accumulators, self.slices)
        finally:
            self.backend.leave()
            every = context.trace.slots.values()
            self.assigned = {
                slot: slot.contents
                for slot in every
                if slot.contents is not outside.get(slot, slot.anchor)
            }
            for slot in self.assigned:
                slot.contents = outside.get(slot, slot.anchor)


def stable_round(step: Step, firsts: Sequence[Tensor], rows: Sequence[TensorType]) -> Round:
    """Trace the step until it is known which variables it assigns, and which sizes it changes."""
    carried, slots = [x._type for x in firsts], list[Slot]()
    while True:
        traced = Round(step, carried, slots, rows)
        wider = []
        for type, x in zip(carried, traced.given, strict=False):
            if (both := common_type([type, x._type])) is None:
                raise DTypeError(f"a step changes its accumulator from {type} to {x._type}")
            wider.append(both)
        if wider == carried and list(traced.assigned) == slots:
            return traced
        carried, slots = wider, list(traced.assigned)


def record_scan(
    step: Step, firsts: list[Tensor], sequences: list[Tensor], is_reversed: bool
) -> list[Tensor]:
    rows = [tensor_type(x.dtype, x._type.sizes[1:]) for x in sequences]
    traced = stable_round(step, firsts, rows)
    body, backend, slots = traced.body, traced.backend, list(traced.assigned)
    carried = [*traced.accumulators, *traced.contents]
    firsts = [*firsts, *(slot.contents for slot in slots)]
    count, others = len(traced.accumulators), traced.given[len(traced.accumulators) :]
    nexts = [*traced.given[:count], *traced.assigned.values()]
    types = [x._type for x in (*carried, *others)]
    # A scan stacks only what it carries, so the rest become accumulators that nothing reads.
    if carried:
        firsts += [backend.placeholder(x._type) for x in others]
        carried += [body.add_parameter(x._type) for x in others]
    body.parameters = [x._index for x in (*carried, *traced.slices)]
    inputs = backend.finish(body, lambda: list(map(with_type, [*nexts, *others], types)))
    length = next((x.shape[0] for x in sequences if x.shape[0] is not None), None)
    results = [(tensor_type(type.dtype, (length, *type.sizes)), None) for type in types]
    stacked = add(Scan(body, len(sequences), is_reversed), [*sequences, *firsts, *inputs], results)
    for slot, history in zip(slots, stacked[count:], strict=False):
        latest = (
            concat([history[:1], [slot.contents]], 0)[0]
            if is_reversed
            else concat([[slot.contents], history[-1:]], 0)[-1]
        )
        _flow.changing(slot).contents = with_type(latest, slot.anchor._type)
    return [*stacked[:count], *stacked[count + len(slots) :]]


def run_scan(
    step: Step, firsts: list[Tensor], sequences: list[Tensor], is_reversed: bool
) -> list[Tensor]:
    if is_tracing():
        return record_scan(step, firsts, sequences, is_reversed)
    rows, given = range(len(sequences[0])), []
    for row in reversed(rows) if is_reversed else rows:
        given.append(step(firsts, [x[row] for x in sequences]))
        firsts = given[-1][: len(firsts)]
    if not given:
        return [zeros([0, *x.shape], x.dtype) for x in firsts]
    return [stack(column[::-1] if is_reversed else column) for column in zip(*given, strict=True)]


def scan(
    fn: Callable[..., Any],
    elems: Any,
    initializer: Any = None,
    parallel_iterations: int = 10,
    back_prop: bool = True,
    swap_memory: bool = False,
    infer_shape: bool = True,
    reverse: bool = False,
    name: str | None = None,
) -> Any:
    """Accumulate the slices along the first axis, and stack the value after each of them."""
    refuse_options(parallel_iterations, back_prop, swap_memory)
    sequences = sequences_of(elems)
    first = with_tensors(
        slices_at(sequences, -1 if reverse else 0) if initializer is None else initializer
    )
    if initializer is None:
        sequences = slices_at(sequences, slice(None, -1) if reverse else slice(1, None))

    def step(held: list[Tensor], slices: list[Tensor]) -> list[Tensor]:
        total = pack_sequence_as(first, held)
        return flatten(like(total, _flow.callee(fn)(total, pack_sequence_as(sequences, slices))))

    stacked = run_scan(step, flatten(first), flatten(sequences), bool(reverse))
    if initializer is None:
        pairs = zip(flatten(first), stacked, strict=True)
        stacked = [concat([rest, [x]] if reverse else [[x], rest], 0) for x, rest in pairs]
    return pack_sequence_as(first, stacked)


def map_fn(
    fn: Callable[..., Any],
    elems: Any,
    dtype: Any = None,
    parallel_iterations: int | None = None,
    back_prop: bool = True,
    swap_memory: bool = False,
    infer_shape: bool = True,
    name: str | None = None,
    fn_output_signature: Any = None,
) -> Any:
    """Call a function on each slice along the first axis, and stack what it returns.

    It returns what it takes, unless `fn_output_signature` gives other types.
    """
    refuse_options(parallel_iterations, back_prop, swap_memory)
    sequences = sequences_of(elems)
    signature = dtype if fn_output_signature is None else fn_output_signature
    if signature is None:
        signature = map_structure(lambda x: x.dtype, sequences)
    specs = map_structure(
        lambda one: one if isinstance(one, TensorSpec) else TensorSpec(None, as_dtype(one)),
        signature,
    )

    def checked(spec: TensorSpec, value: Any) -> Tensor:
        x = to_tensor(value, spec.dtype)
        if not spec.is_compatible_with(x):
            raise (DTypeError if x.dtype is not spec.dtype else ShapeError)(
                f"the function returns {x.dtype.name} of the shape {x.shape}, where {spec} is "
                "expected; say so in fn_output_signature"
            )
        return x

    def step(_: list[Tensor], slices: list[Tensor]) -> list[Tensor]:
        returned = _flow.callee(fn)(pack_sequence_as(sequences, slices))
        return flatten(map_structure(checked, specs, returned))

    if not is_tracing() and length_of(flatten(sequences)[0]) == 0:
        return map_structure(
            lambda spec: zeros([0, *(size or 0 for size in spec.shape or ())], spec.dtype), specs
        )
    return pack_sequence_as(specs, run_scan(step, [], flatten(sequences), is_reversed=False))

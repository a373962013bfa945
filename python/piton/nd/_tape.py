"""`GradientTape`."""

import contextlib
import enum
import math
from collections.abc import Iterator, Sequence
from typing import Any

from .._places import Place, caller
from . import _regular
from ._composite import Composite
from ._convert import to_tensor
from ._creation import one_hot, zeros_like
from ._gradient import gradient_of
from ._nest import flatten, map_structure, put_together, take_apart
from ._operators import IDENTITY, STOP_GRADIENT, Operator, primitive
from ._recording import STATE, add, record, with_type
from ._shaping import broadcast_to, concat, reshape, shape, stack
from ._tensor import Dense, Tensor
from ._variables import Variable
from .errors import DTypeError, ShapeError

__all__ = ["GradientTape", "UnconnectedGradients"]

Entry = tuple[Operator, Sequence[Tensor], Sequence[Tensor], Place]


class UnconnectedGradients(enum.Enum):
    """What the gradient is for a source that the target does not depend on."""

    NONE = "none"
    ZERO = "zero"


class Recording:
    """The nodes that depend on something watched. It tells tensors apart by their identity."""

    def __init__(self, watches_reads: bool) -> None:
        self.watches_reads = watches_reads
        self.variables: dict[int, Variable] = {}
        self.is_used_up = False
        self.clear()

    def clear(self) -> None:
        self.watched: dict[int, Tensor] = {}
        self.entries: list[Entry] = []

    def is_watching(self, x: Tensor) -> bool:
        return id(x) in self.watched

    def watch_variable(self, variable: Variable, anchor: Tensor) -> None:
        self.variables[id(variable)] = variable
        self.watched[id(anchor)] = anchor

    def note_read(self, variable: Variable, anchor: Tensor) -> None:
        if self.watches_reads and variable._trainable:
            self.watch_variable(variable, anchor)

    def note(
        self,
        operator: Operator,
        operands: Sequence[Tensor],
        results: Sequence[Tensor],
        place: Place,
    ) -> None:
        watched = self.watched
        if operator is STOP_GRADIENT or watched.keys().isdisjoint(map(id, operands)):
            return
        carriers = [x for x in results if x._type.has_gradient]
        if carriers:
            self.entries.append((operator, operands, results, place))
            for x in carriers:
                watched[id(x)] = x

    def sweep(self, gradients: dict[int, Tensor], sources: set[int]) -> None:
        """Add to the targets' `gradients` those of all that lies between them and the sources."""
        reached, path = set(sources), []
        for entry in self.entries:
            if not reached.isdisjoint(map(id, entry[1])):
                reached.update([id(x) for x in entry[2] if x._type.has_gradient])
                path.append(entry)
        for operator, operands, results, place in reversed(path):
            seeded = tuple([at for at, x in enumerate(results) if id(x) in gradients])
            if not seeded:
                continue
            seeds = [gradients[id(results[at])] for at in seeded]
            if operator is IDENTITY:
                accumulate(gradients, operands[0], seeds[0], place)
                continue
            wanted = tuple([at for at, x in enumerate(operands) if id(x) in reached])
            types = [x._type for x in operands], [x._type for x in results]
            backward = gradient_of(operator, *types, seeded, wanted, place)
            if backward.wanted:
                shapes = [(operands[at]._type, None) for at in backward.wanted]
                found = add(backward, [*operands, *seeds], shapes, place)
                for at, gradient in zip(backward.wanted, found, strict=True):
                    accumulate(gradients, operands[at], gradient, place)


def accumulate(gradients: dict[int, Tensor], x: Tensor, gradient: Tensor, place: Place) -> None:
    earlier = gradients.get(id(x))
    if earlier is not None:
        gradient = add(_regular.ADD, [earlier, gradient], [(x._type, None)], place)[0]
    gradients[id(x)] = with_type(gradient, x._type) if x._type.is_static else gradient


def identity_on_tapes(x: Any, role: str) -> Tensor:
    if isinstance(x, Variable):
        trace = STATE.context.trace
        return trace.slot_of(x).anchor if trace else x._anchor
    if not isinstance(x, Tensor):
        hint = "; use its values" if isinstance(x, Composite) else ""
        raise TypeError(f"a {role} is a tensor or a variable, and not {type(x).__name__}{hint}")
    return x


def seed_for(target: Dense, given: Any) -> Tensor:
    if given is None:
        return record(primitive("ones_like", target.dtype), to_tensor(target))
    seed = to_tensor(given, target.dtype)
    if seed.dtype is not target.dtype:
        raise DTypeError(
            f"a target of {target.dtype.name} has an output gradient of {seed.dtype.name}"
        )
    if not seed.shape.is_compatible_with(target.shape):
        raise ShapeError(
            f"a target of the shape {target.shape} has an output gradient of {seed.shape}"
        )
    return seed


class GradientTape:
    """Records the ops that depend on watched tensors, and on trainable variables that are read."""

    def __init__(self, persistent: bool = False, watch_accessed_variables: bool = True) -> None:
        self._is_persistent = persistent
        # A `function` follows changes to an object's attributes, and must not follow these.
        self._recording = Recording(watch_accessed_variables)

    def __enter__(self) -> "GradientTape":
        context = STATE.context
        if self._recording in context.tapes:
            raise ValueError("this tape is already recording")
        if not (context.tapes or context.trace):
            context.queue.cut()
        context.tapes.append(self._recording)
        return self

    def __exit__(self, *exception: object) -> None:
        self._stop()

    def _stop(self) -> bool:
        tapes = STATE.context.tapes
        was_recording = self._recording in tapes
        if was_recording:
            tapes.remove(self._recording)
        return was_recording

    @contextlib.contextmanager
    def stop_recording(self) -> Iterator[None]:
        """Leave the ops of a `with` block off the tape."""
        if not self._stop():
            raise RuntimeError("this tape is not recording")
        try:
            yield
        finally:
            STATE.context.tapes.append(self._recording)

    def reset(self) -> None:
        """Forget all that has been recorded and watched."""
        self._recording.clear()
        self._recording.variables = {}

    def watch(self, tensor: Any) -> None:
        """Record what depends on tensors or variables, which may be nested."""
        leaves: list[Any] = []
        take_apart(tensor, leaves, opens_composites=True)
        for leaf in leaves:
            if not isinstance(leaf, Dense):
                raise ValueError(
                    f"a tape watches tensors and variables, and no {type(leaf).__name__}"
                )
            x = identity_on_tapes(leaf, "source")
            if isinstance(leaf, Variable):
                self._recording.watch_variable(leaf, x)
            else:
                self._recording.watched[id(x)] = x

    def watched_variables(self) -> tuple[Variable, ...]:
        """Give the variables that it watches, in the order in which they were made."""
        return tuple(sorted(self._recording.variables.values(), key=lambda one: one._number))

    def gradient(
        self,
        target: Any,
        sources: Any,
        output_gradients: Any = None,
        unconnected_gradients: Any = UnconnectedGradients.NONE,
    ) -> Any:
        """Give the gradient of the target's sum for each source, in the sources' structure."""
        recording = self._recording
        if recording.is_used_up:
            raise RuntimeError("a tape gives one gradient; for more, make it with persistent=True")
        gives_zeros = UnconnectedGradients(unconnected_gradients) is UnconnectedGradients.ZERO
        leaves: list[Any] = []
        structure = take_apart(sources, leaves)
        origins = [identity_on_tapes(leaf, "source") for leaf in leaves]
        targets = flatten(target)
        seeds = [None] * len(targets) if output_gradients is None else [output_gradients]
        if output_gradients is not None and not isinstance(target, Dense):
            seeds = flatten(output_gradients)
        if len(seeds) != len(targets):
            raise ValueError(f"{len(targets)} targets have {len(seeds)} output gradients")
        if not self._is_persistent:
            self._stop()

        gradients: dict[int, Tensor] = {}
        for one, seed in zip(targets, seeds, strict=True):
            x = identity_on_tapes(one, "target")
            if x._type.has_gradient and (recording.is_watching(x) or id(x) in map(id, origins)):
                accumulate(gradients, x, seed_for(one, seed), caller())
        recording.sweep(
            gradients, {id(x) for x in origins if x._type.has_gradient and recording.is_watching(x)}
        )
        if not self._is_persistent:
            recording.is_used_up = True
            recording.clear()
        found = [gradients.get(id(x)) for x in origins]
        if gives_zeros:
            found = [
                zeros_like(leaf) if one is None else one
                for leaf, one in zip(leaves, found, strict=True)
            ]
        return put_together(structure, iter(found))

    def jacobian(
        self, target: Any, sources: Any, unconnected_gradients: Any = UnconnectedGradients.NONE
    ) -> Any:
        """Give the gradient of each element of the target, whose axes come first."""
        return self._by_elements(target, sources, unconnected_gradients, batch_axes=0)

    def batch_jacobian(
        self, target: Any, source: Any, unconnected_gradients: Any = UnconnectedGradients.NONE
    ) -> Any:
        """Give a Jacobian for each row of a batch, whose rows must not depend on each other."""
        if min(target.ndim, source.ndim) < 2 or target.shape[0] != source.shape[0]:
            raise ShapeError(f"{target.shape} and {source.shape} are not the shapes of one batch")
        return self._by_elements(target, source, unconnected_gradients, batch_axes=1)

    def _by_elements(self, target: Dense, sources: Any, unconnected: Any, batch_axes: int) -> Any:
        """Sweep once for each element of the target, or of one of its rows."""
        sizes = target.shape.as_list()[batch_axes:]
        if None in sizes or 0 in sizes:
            raise ShapeError(f"a Jacobian needs known sizes above 0, and not {target.shape}")
        count, was_persistent, rows = math.prod(sizes), self._is_persistent, []
        if not was_persistent:
            self._stop()
        try:
            for at in range(count):
                self._is_persistent = was_persistent or at < count - 1
                mark = reshape(one_hot(at, count, dtype=target.dtype), sizes)
                rows.append(
                    self.gradient(target, sources, broadcast_to(mark, shape(target)), unconnected)
                )
        finally:
            self._is_persistent = was_persistent

        def joined(*gradients: Tensor | None) -> Tensor | None:
            if gradients[0] is None:
                return None
            own = shape(gradients[0])
            whole = concat([own[:batch_axes], sizes, own[batch_axes:]], 0)
            return reshape(stack(gradients, batch_axes), whole)

        return map_structure(joined, *rows)

"""Loops, which Python runs for as long as it can tell whether there is another round."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from types import CellType
from typing import Any, NoReturn

from .._places import fail, here
from .backend import Counter, Value
from .expressions import either, negation
from .memory import ABSENT, ANYTHING, contents_of
from .shapes import Joiner, Leaf, Same, Shape
from .tracer import STATE, Slot, Tracer

# A constant loop with more rounds than the first number is recorded as a loop. If its body needs
# the Python value of its counter, it is still unrolled, up to the second.
FEW_ROUNDS, MOST_UNROLLED_ROUNDS = 8, 4096
MOST_PASSES = 16
MOST_PYTHON_ROUNDS = 100_000


@dataclass
class Range:
    """A `range` whose rounds are counted at run time. `present` makes an item of its counter."""

    start: Value
    stop: Value
    step: Value
    present: Callable[[Value], Any]

    def __iter__(self) -> NoReturn:
        fail("a range of run-time numbers can stand only in a for statement")


def count_rounds(tracer: Tracer, start: Value, stop: Value, step: Value) -> Value:
    # Rounding down turns into rounding up for either sign of the step.
    rounds = -((start - stop) // step)
    return tracer.backend.select(rounds > 0, rounds, 0)


def range_of(tracer: Tracer, start: Value, stop: Value, step: Value) -> Range:
    if tracer.backend.is_positive(step):
        return Range(start, stop, step, lambda counter: counter)
    tracer.backend.require(step != 0, "parameter", "has a range with a step of 0")
    return Range(0, count_rounds(tracer, start, stop, step), 1, lambda at: start + at * step)


class RecordedLoop:
    """Runs a body again and again, until it is known which slots change from round to round."""

    def __init__(
        self,
        tracer: Tracer,
        rounds: Range | None,
        likely: Sequence[tuple[Any, str]],
        outputs: dict[int, tuple[CellType, Any]],
    ) -> None:
        """`likely` are the owners and keys of what the body is seen to assign. Each round starts
        with a fixed value in each cell of `outputs`."""
        self.tracer, self.rounds, self.outputs = tracer, rounds, outputs
        self.place = here()
        self.depth = len(tracer.journals)
        self.passes = 0
        self.owners: dict[int, Any] = {}
        # What each slot holds ahead of the loop, and then after each pass that has changed it.
        self.samples: dict[Slot, list[Any]] = {}
        self.shapes: dict[Slot, Shape] = {}
        # A first pass on constants would be wasted, and might divide by a count that starts as 0.
        for owner, key in likely:
            held = contents_of(owner).get(key, ABSENT)
            if (kind := tracer.backend.common_kind([held])) is not None:
                self.owners[id(owner)] = owner
                self.samples[id(owner), key] = [held]
                self.shapes[id(owner), key] = Leaf(kind)

    def begin_pass(self) -> Any:
        """Gives the item of this round."""
        tracer, backend = self.tracer, self.tracer.backend
        self.passes += 1
        if self.passes > MOST_PASSES:
            fail(
                "this loop changes other objects in each round, so Piton cannot follow it",
                self.place,
            )
        self.body = backend.new_region()
        self.started = tracer.enter(self.body).started
        joiner = Joiner(backend, self.place, set())
        self.arguments = {
            slot: [backend.add_argument(self.body, kind) for kind in shape.kinds()]
            for slot, shape in self.shapes.items()
        }
        self.heads = {
            slot: shape.build(iter(self.arguments[slot]), joiner)
            for slot, shape in self.shapes.items()
        }
        for (owner, key), value in self.heads.items():
            tracer.assign_joined(self.owners[owner], key, value)
        tracer.adopt(joiner, None)
        for cell, value in self.outputs.values():
            tracer.assign(cell, "", value)
        if self.rounds is None:
            return None
        self.counter = backend.add_argument(self.body, backend.common_kind([0]))
        return self.rounds.present(self.counter)

    def end_pass(self, starts: Value, goes_on: Value) -> bool:
        """Gives whether the loop is recorded. If not, it needs another pass."""
        changes = self.tracer.leave()
        self.owners |= changes.owners
        joiner = Joiner(self.tracer.backend, self.place, set(changes.owners))
        ends, carried, only_after = {}, {}, {}
        for slot, first in (
            changes.before | {slot: one[0] for slot, one in self.samples.items()}
        ).items():
            ends[slot] = end = changes.after.get(slot, first)
            samples = self.samples.setdefault(slot, [first])
            if first is ABSENT and slot in self.tracer.missed:
                fail(
                    f"this loop looks for '{slot[1]}' before it makes it; assign it beforehand",
                    self.place,
                )
            # No round has read what did not exist when it started.
            if first is ABSENT or slot[0] in self.outputs:
                only_after[slot] = joiner.join([first, end])
                continue
            if end is not self.heads.get(slot, first):
                samples.append(end)
            if (shape := joiner.join([first, *samples])) != Same(first):
                carried[slot] = shape
        if carried != self.shapes:
            self.shapes = carried
            return False
        self.record(joiner, carried | only_after, ends, (starts, goes_on))
        return True

    def record(
        self,
        joiner: Joiner,
        shapes: dict[Slot, Shape],
        ends: dict[Slot, Any],
        goes_on: tuple[Value, Value],
    ) -> None:
        backend = self.tracer.backend
        carried: list[tuple[Any, Value, Value, Value]] = []
        for slot, shape in shapes.items():
            kinds, firsts = shape.kinds(), joiner.values_of(shape, self.samples[slot][0])
            arguments = self.arguments.get(slot) or [
                backend.add_argument(self.body, kind) for kind in kinds
            ]
            backend.enter(self.body)
            carried += zip(
                kinds, firsts, arguments, joiner.values_of(shape, ends[slot]), strict=True
            )
            backend.leave()
        rounds = self.rounds
        counter = Counter(self.counter, rounds.start, rounds.stop, rounds.step) if rounds else None
        values: Iterator[Value] = iter(backend.add_loop(self.body, carried, counter, goes_on))
        for (owner, key), shape in shapes.items():
            self.tracer.assign_joined(self.owners[owner], key, shape.build(values, joiner))
        self.tracer.adopt(joiner, self.started)


class Loop:
    """What `for` and `while` share. `guard` starts the part of a block that no jump has skipped."""

    def __init__(
        self,
        tracer: Tracer,
        likely: Sequence[tuple[Any, str]],
        returned: CellType,
        result: CellType,
        guard: Callable[[], bool],
    ) -> None:
        self.tracer, self.likely, self.returned, self.guard = tracer, likely, returned, guard
        self.depth, self.choices = len(tracer.journals), len(tracer.choices)
        self.catchers = tracer.catchers
        self.continued, self.broken, self.goes_on = (CellType(False) for _ in range(3))
        for cell in self.continued, self.broken, self.goes_on:
            tracer.note_birth(cell)
        starts = [(cell, False) for cell in (self.continued, self.broken, self.goes_on, returned)]
        self.outputs = {id(cell): (cell, value) for cell, value in [*starts, (result, ANYTHING)]}
        self.recorded: RecordedLoop | None = None
        self.can_unroll = False
        self.never_ends = False

    def end_round(self) -> None:
        self.tracer.settle(self.depth + (1 if self.recorded else 0))
        self.tracer.assign(self.continued, "", False)

    def is_left(self) -> Value:
        return either(self.broken.cell_contents, self.returned.cell_contents)

    def unroll_instead(self) -> bool:
        """After an error in a pass, gives whether the loop starts again as Python's own."""
        if not (self.recorded and self.can_unroll):
            return False
        self.tracer.abandon(self.depth)
        del self.tracer.choices[self.choices :]
        self.tracer.catchers = self.catchers
        self.recorded, self.can_unroll = None, False
        return True


class ForLoop(Loop):
    item: Any

    def start(self, items: Any) -> None:
        backend = self.tracer.backend
        if backend.is_value(items) and (counted := backend.items_of(items)):
            items = Range(0, counted[0], 1, counted[1])
        self.rounds = items if isinstance(items, Range) else None
        if isinstance(items, range) and items[FEW_ROUNDS:] and backend.records_python_loops:
            self.rounds = range_of(self.tracer, items.start, items.stop, items.step)
            self.can_unroll = not items[MOST_UNROLLED_ROUNDS:]
        self.items: Iterator[Any] = iter(() if isinstance(items, Range) else items)
        if self.items is items:
            self.tracer.will_advance(items)

    def advance(self) -> bool:
        self.end_round()
        if self.rounds:
            rounds, self.rounds = self.rounds, None
            self.recorded = RecordedLoop(self.tracer, rounds, self.likely, self.outputs)
        elif self.recorded and self.recorded.end_pass(True, negation(self.is_left())):
            return False
        if self.recorded:
            self.item = self.recorded.begin_pass()
            return True
        self.item = next(self.items, ABSENT) if self.guard() else ABSENT
        return self.item is not ABSENT


class WhileLoop(Loop):
    """The first test comes ahead of the recorded loop, and each other one ends a round."""

    def start(self) -> None:
        self.rounds = itertools.count(1)
        self.ops_before = self.tracer.backend.count_ops()
        self.never_ends = self.may_record = True
        self.is_restarting = False
        self.starts: Value = True

    def needs_test(self) -> bool:
        self.end_round()
        self.tracer.assign(self.goes_on, "", False)
        return not self.is_restarting and self.guard()

    def unroll_instead(self) -> bool:
        self.is_restarting = super().unroll_instead()
        self.may_record &= not self.is_restarting
        return self.is_restarting

    def test(self, holds: Value) -> bool:
        if self.is_restarting:
            self.is_restarting = False
            return True
        self.never_ends &= holds is True or self.is_left() is True
        self.tracer.assign(self.goes_on, "", holds)
        self.end_round()
        goes_on = self.goes_on.cell_contents
        if self.recorded:
            if self.recorded.end_pass(self.starts, goes_on):
                return False
        elif goes_on is False or (goes_on is True and not self.is_long()):
            return bool(goes_on)
        else:
            self.starts, self.can_unroll = goes_on, goes_on is True and self.may_record
            self.recorded = RecordedLoop(self.tracer, None, self.likely, self.outputs)
        self.recorded.begin_pass()
        return True

    def is_long(self) -> bool:
        """A loop that records no op only works out a constant, and stays Python's for longer."""
        if not self.tracer.backend.records_python_loops:
            if next(self.rounds) > MOST_PYTHON_ROUNDS and STATE.tracer:
                fail("this loop does not end while it is traced; make its condition a tensor")
            return False
        has_ops = self.tracer.backend.count_ops() > self.ops_before
        most = 4 * FEW_ROUNDS if has_ops and self.may_record else MOST_UNROLLED_ROUNDS
        return next(self.rounds) > (most if has_ops else 100 * most)

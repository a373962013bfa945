"""The run-time regions that are open, and what Python code has changed in each."""

import contextlib
import itertools
import threading
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field
from typing import Any, TypeVar, cast

from .._places import Place, fail, here
from .backend import Backend, NoBackend, Region, Value
from .classes import ImplicitMethods
from .guards import Guards
from .memory import (
    ANYTHING,
    WHOLE,
    Contents,
    contents_of,
    has_attributes,
    has_same_parts,
    inherited,
    restore,
    write,
)
from .shapes import Clash, Joiner, is_same

Owner = TypeVar("Owner")
# A variable, an attribute or an item: its owner's id, and its key there.
Slot = tuple[int, Hashable]


@dataclass
class Changes:
    """What a path has left in each slot that it changed, and what the slot held before."""

    after: dict[Slot, Any] = field(default_factory=dict)
    before: dict[Slot, Any] = field(default_factory=dict)
    owners: dict[int, Any] = field(default_factory=dict)


@dataclass
class Journal:
    """An open region. It has each older object that may have changed since, as it was."""

    started: int
    # Ends the region, if it stays open for the rest of a block.
    close: Callable[[], None] | None = None
    saved: dict[int, tuple[Any, Contents]] = field(default_factory=dict)


class Tracer:
    def __init__(self, backend: Backend, classes: ImplicitMethods) -> None:
        self.backend = backend
        self.classes = classes
        self.guards = Guards(classes.note_class)
        self.journals: list[Journal] = []
        # The branches and short circuits that have begun, and the `try` blocks with handlers.
        self.choices: list[Any] = []
        self.catchers = 0
        self.catchers_depth = 0
        self.kept: Any = None
        self.is_in_message = False
        self.clock = itertools.count(1)
        # Each of these holds its objects, so that no id is used again.
        self.births: dict[int, tuple[Any, int]] = {}
        self.last_changed_at: dict[int, Place] = {}
        self.frozen: dict[int, tuple[Any, Place]] = {}
        self.copies_of: dict[int, tuple[Any, list[Any]]] = {}
        self.stale: dict[int, Place] = {}
        # The attributes that were looked for in a region while their objects lacked them.
        self.missed: dict[Slot, Any] = {}

    def note_birth(self, made: object) -> None:
        if self.journals:
            self.births[id(made)] = made, next(self.clock)

    def birth_of(self, owner: object) -> int:
        return self.births.get(id(owner), (None, 0))[1]

    def is_from_outside_region(self, owner: object) -> bool:
        return bool(self.journals) and self.birth_of(owner) < self.journals[-1].started

    def save(self, owner: object) -> None:
        """Call it before anything that may change `owner`."""
        birth = self.birth_of(owner)
        contents = None
        for journal in reversed(self.journals):
            if birth > journal.started or id(owner) in journal.saved:
                break
            contents = contents_of(owner) if contents is None else contents
            journal.saved[id(owner)] = owner, contents

    def will_change(self, owner: object) -> None:
        if id(owner) in self.frozen:
            fail(
                f"this {type(owner).__name__} may be one of several, so Piton cannot change it; "
                "choose between the values in it instead",
                note=(self.frozen[id(owner)][1], "it is chosen at run time here"),
            )
        for copy in self.copies_of.get(id(owner), (None, []))[1]:
            self.stale[id(copy)] = here()
        self.may_change(owner)

    def may_change(self, owner: object) -> None:
        if self.is_from_outside_region(owner):
            self.last_changed_at[id(owner)] = here()
            self.save(owner)

    def will_advance(self, iterator: object) -> None:
        if self.is_from_outside_region(iterator):
            fail(
                "an iterator that is made outside a run-time branch or loop cannot go on inside it"
            )

    def assign(self, owner: Any, key: Hashable, value: Any) -> None:
        self.save(owner)
        write(owner, key, value)

    def assign_joined(self, owner: Any, key: Hashable, value: Any) -> None:
        # Items reach code that would not know a clash when it sees one.
        if isinstance(value, Clash) and not has_attributes(owner):
            fail(f"the item {key!r} {value.reason}", self.last_changed_at.get(id(owner)))
        self.assign(owner, key, value)

    def enter(self, region: Region, started: int | None = None) -> Journal:
        self.backend.enter(region)
        self.journals.append(Journal(started or next(self.clock)))
        return self.journals[-1]

    def abandon(self, depth: int) -> None:
        """Undo all that the regions past `depth` have changed."""
        while len(self.journals) > depth:
            self.backend.leave()
            for owner, contents in self.journals.pop().saved.values():
                restore(owner, contents)

    def leave(self) -> Changes:
        """End the innermost region, undo its changes, and give them."""
        changes = Changes()
        for owner, before in list(self.journals[-1].saved.values()):
            after = contents_of(owner)
            if not has_same_parts(owner, before, after):
                if self.backend.allows_python_effects:
                    del self.journals[-1].saved[id(owner)]
                    continue
                fail(
                    f"this changes the size or the contents of a {type(owner).__name__} in a "
                    "run-time branch or loop, but that exists only while the kernel is traced; "
                    "give it all its items beforehand, or use a tensor",
                    self.last_changed_at.get(id(owner)),
                )
            for key in () if isinstance(owner, WHOLE) else {**before, **after}:
                old, new = (
                    one[key] if key in one else inherited(owner, key) for one in (before, after)
                )
                if not is_same(old, new):
                    changes.owners[id(owner)] = owner
                    changes.before[id(owner), key], changes.after[id(owner), key] = old, new
        self.abandon(len(self.journals) - 1)
        return changes

    def settle(self, depth: int) -> None:
        """End the regions past `depth`, which were left open for the rest of a block."""
        while len(self.journals) > depth:
            close = self.journals[-1].close
            if close is None:
                fail("an exception has left a run-time branch or loop, and Piton cannot go on")
            close()

    def adopt(self, joiner: Joiner, started: int | None) -> None:
        """A copy that stands for several objects cannot share their changes.

        That does not matter if all were made after `started`, and are known by no other name.
        """
        for made, originals in joiner.copies:
            self.note_birth(made)
            if isinstance(made, tuple) or (
                started is not None
                and all(
                    self.birth_of(one) > started and joiner.uses[id(one)] == 1 for one in originals
                )
            ):
                continue
            self.frozen[id(made)] = made, joiner.place
            for original in originals:
                self.copies_of.setdefault(id(original), (original, []))[1].append(made)
        joiner.copies.clear()


class Branch:
    """A run-time branch. Its sides run one after the other, each from the state before it."""

    def __init__(self, tracer: Tracer, condition: Value) -> None:
        self.tracer = tracer
        self.condition = condition
        self.place = here()
        self.depth = len(tracer.journals)
        self.started = next(tracer.clock)
        self.regions = [tracer.backend.new_region(), tracer.backend.new_region()]
        self.changes = [Changes(), Changes()]
        self.side = 0

    def enter(self, side: int) -> Journal:
        """Start a side, or take it up again as it was left."""
        self.side = side
        journal = self.tracer.enter(self.regions[side], self.started)
        changes = self.changes[side]
        for (owner, key), value in changes.after.items():
            self.tracer.assign(changes.owners[owner], key, value)
        return journal

    def leave(self) -> None:
        self.tracer.settle(self.depth + 1)
        self.changes[self.side] = self.tracer.leave()

    def join(
        self, results: tuple[Any, Any] = (None, None), unread: tuple[Any, Any] = ((), ())
    ) -> Any:
        """Record the branch, and give the join of its results.

        On each side, nothing will read the variables whose ids are `unread`.
        """
        first, second = self.changes
        owners, before = first.owners | second.owners, first.before | second.before
        joiner = Joiner(self.tracer.backend, self.place, set(owners))
        samples = [
            [
                ANYTHING if slot[0] in dead else changes.after.get(slot, held)
                for changes, dead in zip(self.changes, unread, strict=True)
            ]
            for slot, held in before.items()
        ]
        samples.append(list(results))
        shapes = [joiner.join(pair) for pair in samples]
        sides = []
        for side, region in enumerate(self.regions):
            self.tracer.backend.enter(region)
            passed = [
                joiner.values_of(shape, pair[side])
                for shape, pair in zip(shapes, samples, strict=True)
            ]
            self.tracer.backend.leave()
            sides.append((region, list(itertools.chain(*passed))))
        kinds = [kind for shape in shapes for kind in shape.kinds()]
        values: Iterator[Value] = iter(self.tracer.backend.add_branch(self.condition, sides, kinds))
        *built, result = (shape.build(values, joiner) for shape in shapes)
        for (owner, key), value in zip(before, built, strict=True):
            self.tracer.assign_joined(owners[owner], key, value)
        self.tracer.adopt(joiner, self.started)
        return result


class State(threading.local):
    def __init__(self) -> None:
        self.tracer: Tracer | None = None
        self.idle = Tracer(cast(Backend, NoBackend()), ImplicitMethods(lambda function: function))


STATE = State()


def current() -> Tracer:
    return STATE.tracer or STATE.idle


@contextlib.contextmanager
def suspended() -> Iterator[None]:
    """The code in it runs as plain Python, even in the middle of a trace."""
    outer, STATE.tracer = STATE.tracer, None
    try:
        yield
    finally:
        STATE.tracer = outer


def changing(owner: Owner) -> Owner:
    """Code that is not rewritten calls this before it changes an object."""
    if STATE.tracer:
        STATE.tracer.will_change(owner)
    return owner

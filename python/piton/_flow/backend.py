"""What a front end gives the rewriter."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any, NamedTuple, Protocol

# The backend's own: a run-time value, a list of ops, and the type of values where paths join.
Value = Any
Region = Any
Kind = Hashable


class Counter(NamedTuple):
    """A loop's counter: an argument of its body, which goes from `start` to below `stop`."""

    argument: Value
    start: Value
    stop: Value
    step: Value


class Backend(Protocol):
    """Wherever it takes a value, that may also be one of Python's numbers."""

    # Whether a long loop that Python could run by itself is recorded as a loop all the same.
    records_python_loops: bool
    # Whether a run-time branch or loop may append to an older list, or the like. That then happens
    # while it is traced, and not when it runs.
    allows_python_effects: bool

    def is_value(self, value: object) -> bool:
        """Whether it exists only at run time."""

    def is_visible(self, value: Value) -> bool:
        """Whether the current region can use it."""

    def is_positive(self, value: Value) -> bool:
        """Whether it is known to be above 0."""

    def common_kind(self, values: Sequence[object]) -> Kind | None:
        """The kind that can hold each of them, if there is one."""

    def describe(self, value: Value) -> str:
        """Its type in words, such as "a float"."""

    def convert(self, value: Value, kind: Kind) -> Value: ...

    def placeholder(self, kind: Kind) -> Value:
        """A value that is never used."""

    def truth(self, value: Value) -> Value: ...

    def select(self, condition: Value, first: Value, second: Value) -> Value:
        """For numbers and truths, whose operators do the rest."""

    def require(self, holds: Value, fault: str, message: str, *values: Value) -> None:
        """In the message, {0} and so on stand for the values."""

    def stand_in(self, function: object) -> Callable[..., Any] | None:
        """What to call for a library's function, such as `min`, if it gets run-time values."""

    def items_of(self, value: Value) -> tuple[Value, Callable[[Value], Value]] | None:
        """For a `for` statement over it: the number of rounds, and the item of each."""

    def count_ops(self) -> int: ...

    def new_region(self) -> Region: ...

    def extend(self, region: Region) -> None:
        """A side of a branch goes on with what follows the branch, since the other has jumped."""

    def enter(self, region: Region) -> None:
        """Record at its end, until `leave`. A region may be entered again."""

    def leave(self) -> None: ...

    def add_argument(self, region: Region, kind: Kind) -> Value: ...

    def add_branch(
        self,
        condition: Value,
        sides: Sequence[tuple[Region, Sequence[Value]]],
        kinds: Sequence[Kind],
    ) -> Sequence[Value]:
        """Each of the two sides is a region and what it gives."""

    def add_loop(
        self,
        body: Region,
        carried: Sequence[tuple[Kind, Value, Value, Value]],
        counter: Counter | None,
        goes_on: tuple[Value, Value],
    ) -> Sequence[Value]:
        """Each carried value has its kind, its first value, its argument and its next value.

        `goes_on` says whether there is a first round, and in the body whether there is another.
        """


class NoBackend:
    """For rewritten code that runs after its trace, such as a callback. It is plain Python then."""

    records_python_loops, allows_python_effects = False, True

    def is_value(self, value: object) -> bool:
        return False

    def count_ops(self) -> int:
        return 0

    def require(self, holds: Value, fault: str, message: str, *values: Value) -> None:
        raise RuntimeError(f"this code {message}, as far as Python can tell")

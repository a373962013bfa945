"""What rewritten expressions call."""

import io
import operator
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from types import FunctionType, ModuleType
from typing import Any, TypeVar

from .._places import fail
from .backend import Value
from .memory import CONTAINERS, contents_of, has_attributes
from .shapes import Clash, Maybe
from .source import is_library
from .tracer import STATE, Branch, changing, current

Made = TypeVar("Made")
# The user may have a variable that is called `Exception`.
ANY_ERROR = Exception


def is_iterator(value: Any) -> bool:
    """A file that can be written is there for output, and not for its lines."""
    return hasattr(type(value), "__next__") and not (
        isinstance(value, io.IOBase) and not value.closed and value.writable()
    )


def read(value: Any, name: str) -> Any:
    """What a variable or an attribute holds."""
    tracer = current()
    if type(value) is Maybe:
        message = f"reads '{name}', which has not been assigned on this path"
        tracer.backend.require(value.is_assigned, "assertion", message)
        value = value.value
    if type(value) is Clash:
        fail(
            f"{name if ' ' in name else repr(name)} {value.reason}; a run-time choice can be only "
            "between numbers, tensors of one type, and tuples, lists or objects of those",
            note=(value.place, "the paths join here"),
        )
    if is_iterator(value):
        tracer.will_advance(value)
    if tracer.stale and id(value) in tracer.stale:
        fail(
            f"'{name}' was chosen at run time from objects that have changed since; choose again",
            note=(tracer.stale[id(value)], "one of them changes here"),
        )
    return value


def attribute(owner: Any, name: str) -> Any:
    if type(owner) in KNOWN_TYPES or id(owner) in KNOWN_MODULES or STATE.tracer is None:
        return getattr(owner, name)
    note_attribute(owner, name)
    return read(getattr(owner, name), name)


# Those of libraries, whose attributes are no part of a kernel's state. They make up most reads.
KNOWN_TYPES: set[type] = set()
KNOWN_MODULES: dict[int, Any] = {}


def note_attribute(owner: Any, name: str) -> None:
    tracer = current()
    if tracer.backend.is_value(owner):
        KNOWN_TYPES.add(type(owner))
    elif isinstance(owner, ModuleType) and is_library(owner):
        KNOWN_MODULES[id(owner)] = owner
    else:
        tracer.guards.note_attribute(owner, name)
        if (
            tracer.is_from_outside_region(owner)
            and has_attributes(owner)
            and name not in contents_of(owner)
        ):
            tracer.missed[id(owner), name] = owner
            if isinstance(getattr(type(owner), name, None), cached_property):
                tracer.will_change(owner)


def same(value: Made) -> Made:
    return value


def made(value: Made) -> Made:
    """A list or the like that did not exist before, so no other path can see it change."""
    if isinstance(value, (*CONTAINERS, Iterator)):
        current().note_birth(value)
    return value


def truth(value: Any) -> Value:
    """A bool, or the backend's."""
    backend = current().backend
    if backend.is_value(value):
        return backend.truth(value)
    own = getattr(type(value), "__bool__", None)
    return truth(own(value)) if type(own) is FunctionType else bool(value)


def negation(value: Any) -> Value:
    holds = truth(value)
    return not holds if isinstance(holds, bool) else holds ^ True


def either(*truths: Value) -> Value:
    result: Value = False
    for one in truths:
        if one is True:
            return True
        result = one if result is False else result if one is False else result | one
    return result


def begin_choice(condition: Any) -> bool:
    """Starts `a if condition else b`, or an `if` statement. Gives whether to run the first side."""
    tracer, holds = current(), truth(condition)
    if isinstance(holds, bool):
        tracer.choices.append(holds)
        return holds
    tracer.choices.append(branch := Branch(tracer, holds))
    branch.enter(0)
    return True


def otherwise() -> bool:
    """Gives whether to run the second side."""
    choice = current().choices[-1]
    if isinstance(choice, bool):
        return not choice
    choice.leave()
    choice.enter(1)
    return True


def end_choice(first: Any, second: Any) -> Any:
    choice = current().choices.pop()
    if isinstance(choice, bool):
        return first if choice else second
    choice.leave()
    return read(choice.join((first, second)), "this expression")


def choose(condition: Any, first: Callable[[], Made], second: Callable[[], Made]) -> Made:
    """`first() if condition else second()`, for code that is not rewritten."""
    result = first() if begin_choice(condition) else None
    chosen: Made = end_choice(result, second() if otherwise() else None)
    return chosen


def begin_shortcut(left: Any, is_or: bool) -> bool:
    """Gives whether to work out the right operand. The left one waits below its choice."""
    current().choices.append(left)
    return begin_choice(negation(left) if is_or else left)


def end_shortcut(right: Any) -> Any:
    otherwise()
    return end_choice(right, current().choices.pop(-2))


def keep(operand: Made) -> Made:
    """The middle one of `a < b < c`, which is worked out once."""
    current().kept = operand
    return operand


def kept() -> Any:
    return current().kept


def any_of(items: Iterable[Any], is_all: bool = False) -> Value:
    """`any` or `all`, which take each item only if those before have left the answer open."""
    iterator, answer, ended = iter(items), is_all, object()
    item = None
    while item is not ended and answer is not (not is_all):
        if begin_shortcut(answer, not is_all):
            item = next(iterator, ended)
        answer = end_shortcut(is_all if item is ended else truth(item))
    return answer


def contains(item: Any, container: Any) -> Value:
    backend = current().backend
    if isinstance(container, range) and backend.is_value(item) and container.step == 1:
        return (item >= container.start) & (item < container.stop) & (item % 1 == 0)
    is_listed = isinstance(container, list | tuple) and any(map(backend.is_value, container))
    if is_listed or backend.is_value(item):
        return either(*(truth(item == one) for one in container))
    return item in container


def is_chosen_object(value: Any, other: Any) -> bool:
    return id(value) in current().frozen and type(other) is type(value) and other is not value


def identical(first: Any, second: Any) -> Value:
    backend = current().backend
    value, other = (first, second) if backend.is_value(first) else (second, first)
    if not backend.is_value(value) or value is other or other is None:
        if not is_chosen_object(first, second) and not is_chosen_object(second, first):
            return first is second
    elif type(other) is bool:
        return backend.common_kind([value]) == backend.common_kind([other]) and value == other
    elif not backend.is_value(other) and backend.common_kind([value, other]) is None:
        return False
    fail("whether these are one object is known only at run time; compare numbers with ==")


def equal(first: Any, second: Any, is_negated: bool) -> Any:
    own: Any = type(first).__eq__
    if own is object.__eq__ and type(second) is type(first):
        return identical(first, second) ^ is_negated
    return (operator.ne if is_negated else operator.eq)(first, second)


def subject(value: Made) -> Made:
    """That of a `match` with classes, True or False, which Python tests without asking a value."""
    if current().backend.is_value(value):
        fail("a match on a run-time value takes only numbers and _ as its patterns; or use if")
    for part in value if isinstance(value, tuple | list) else ():
        subject(part)
    return value


def message(build: Callable[[], Made]) -> Made:
    """The text of a `print`, a `raise` or an `assert`, which may show run-time values."""
    tracer = current()
    outer, tracer.is_in_message = tracer.is_in_message, True
    try:
        return build()
    finally:
        tracer.is_in_message = outer


def is_in_message() -> bool:
    return current().is_in_message


def position_in(items: Sequence[Any], index: Value) -> Value:
    backend = current().backend
    fits = (index >= -len(items)) & (index < len(items))
    backend.require(fits, "bounds", "has the index {0} in a list of {1}", index, len(items))
    return backend.select(index < 0, index + len(items), index)


def item(container: Any, index: Any) -> Any:
    """A run-time index chooses among the items of a list or a tuple."""
    tracer = current()
    if container is os.environ:
        tracer.guards.note_entry(container, index)
    if hasattr(type(container), "__missing__") and index not in container:
        tracer.may_change(container)
    if not isinstance(container, list | tuple):
        return container[index]
    if not tracer.backend.is_value(index):
        return made(container[index]) if type(index) is slice else container[index]
    position = position_in(container, index)

    def among(start: int, stop: int) -> Any:
        middle = (start + stop) // 2
        if middle == start:
            return container[start]
        return choose(position < middle, lambda: among(start, middle), lambda: among(middle, stop))

    return among(0, len(container))


class Lookup:
    """Stands for a container that is subscripted, since only Python's syntax can make a slice."""

    def __init__(self, container: Any) -> None:
        self.container = container

    def __getitem__(self, index: Any) -> Any:
        return item(self.container, index)


class Attributes:
    """Stands for an object on the left of `+=` or its kin, with its attributes as items."""

    def __init__(self, owner: Any) -> None:
        self.owner = changing(owner)

    def __getitem__(self, name: str) -> Any:
        return updating(attribute(self.owner, name))

    def __setitem__(self, name: str, value: Any) -> None:
        setattr(self.owner, name, value)


class Items:
    """Stands for a container on the left of an assignment."""

    def __init__(self, container: Any) -> None:
        self.container = changing(container)

    def __getitem__(self, index: Any) -> Any:
        return updating(item(self.container, index))

    def __delitem__(self, index: Any) -> None:
        del self.container[index]

    def __setitem__(self, index: Any, value: Any) -> None:
        if not (isinstance(self.container, list) and current().backend.is_value(index)):
            self.container[index] = value
            return
        position = position_in(self.container, index)
        for at, held in enumerate(self.container):
            first = value if begin_choice(position == at) else None
            self.container[at] = end_choice(first, held if otherwise() else None)


def updating(value: Made) -> Made:
    """The left side of `+=` or its kin, which may change in place."""
    has_update = hasattr(type(value), "__iadd__") or isinstance(value, CONTAINERS)
    return changing(value) if has_update else value


def holds(condition: Any, text: str, explain: Callable[[], object] = str) -> bool:
    """An `assert` that depends on the run is checked then."""
    tracer, condition = current(), truth(condition)
    if condition is True or (condition is False and not tracer.journals):
        return bool(condition)
    if tracer.catchers:
        fail("Piton cannot catch what fails at run time; move this out of its try block")
    tracer.backend.require(
        condition, "assertion", f"fails: {text}{f' ({said})' if (said := message(explain)) else ''}"
    )
    return True

"""Decides what runs for each call: a user's function is rewritten, and a builtin stood in for."""

import copy
import dataclasses
import functools
import gc
import itertools
import os
import threading
import types
from collections.abc import Callable, Iterator
from typing import Any

from .._places import as_outermost, deepest_place_of, fail
from . import expressions
from .backend import Backend
from .classes import ImplicitMethods
from .frames import Frame
from .guards import Guards
from .loops import Range, count_rounds, range_of
from .memory import CONTAINERS, can_be_copied, contents_of
from .rewrite import Rewritten, is_rewritten, rewrite
from .shapes import Clash, Maybe
from .source import is_library
from .sourceless import note_possible_reads
from .tracer import STATE, Tracer, current

# What these give did not exist before.
MAKERS = (sorted, copy.copy, copy.deepcopy, dataclasses.replace)
# These call the functions that they are given, and do nothing else with them.
CALLERS = (map, filter, sorted, min, max, functools.reduce, itertools.accumulate, itertools.starmap)
# A trace changes the user's classes.
ONE_AT_A_TIME = threading.RLock()
os.register_at_fork(
    before=ONE_AT_A_TIME.acquire,
    after_in_parent=ONE_AT_A_TIME.release,
    after_in_child=ONE_AT_A_TIME.release,
)
# These look at their caller's frame.
UNTOUCHED = {id(one) for one in (super, locals, globals, vars, eval, exec)}


def trace(
    backend: Backend, function: Callable[..., Any], /, *args: Any, **kwargs: Any
) -> tuple[Any, Guards]:
    """Call a function, and follow its control flow. Gives its result, and what that depends on."""
    outer, tracer = STATE.tracer, Tracer(backend, ImplicitMethods(callee))
    ONE_AT_A_TIME.acquire()
    STATE.tracer = tracer
    # Nearly all that a trace makes lasts to its end, so collecting would only make it superlinear.
    collects = gc.isenabled()
    gc.disable()
    try:
        note_arguments(*args, *kwargs.values(), getattr(function, "__self__", None))
        result = as_outermost(lambda: callee(function)(*args, **kwargs))
        tracer.settle(0)
    except RecursionError as error:
        fail(
            "this recursion does not end while it is traced; make its depth a constant, or loop",
            deepest_place_of(error),
        )
    finally:
        STATE.tracer = outer
        tracer.classes.restore()
        ONE_AT_A_TIME.release()
        if collects:
            gc.enable()
        tracer.abandon(0)
    tracer.guards.finish()
    return result, tracer.guards


def note_arguments(*arguments: Any) -> None:
    """They come from outside the trace, and their classes' operators are to be followed."""
    tracer = current()
    for argument in arguments:
        if not tracer.backend.is_value(argument):
            tracer.guards.note_value(argument)


def followed(function: types.FunctionType) -> Callable[..., Any] | None:
    if is_rewritten(function.__code__):
        return function
    rewritten: Rewritten | None = None if is_library(function) else rewrite(function)
    if rewritten is None:
        return None
    current().guards.note_function(function, rewritten.global_names)
    return rewritten.bind(function, RUNTIME)


def with_followed_flow(function: Any) -> Any:
    """For a function of Piton's own that has branches or loops on run-time values."""
    rewritten = rewrite(function)
    if rewritten is None:
        fail(f"Piton cannot find its own source, which {function.__name__} needs")
    return rewritten.bind(function, RUNTIME)


def construct(kind: type, initializer: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
    made: object = object.__new__(kind)
    current().note_birth(made)
    initializer(made, *args, **kwargs)
    return made


def callee(function: Any) -> Any:
    """What to call in place of a function. An object's `as_helper` stands for it in a trace."""
    if STATE.tracer is None:
        return function
    kind = type(function)
    if kind is types.FunctionType:
        # Piton's own say what they change.
        if (function.__module__ or "").startswith("piton."):
            return function
        if dispatch := vars(function).get("dispatch"):
            return lambda *args, **kwargs: callee(dispatch(type(args[0])))(*args, **kwargs)
        return followed(function) or unfollowed(function)
    if kind is types.MethodType:
        inner = callee(function.__func__)
        return (
            function if inner is function.__func__ else types.MethodType(inner, function.__self__)
        )
    if kind is functools.partial:
        return functools.partial(callee(function.func), *function.args, **function.keywords)
    if id(function) in UNTOUCHED:
        return function
    if stand_in := current().backend.stand_in(function) or STAND_INS.get(id(function)):
        return functools.partial(with_stand_in, function, stand_in)
    if isinstance(function, type):
        current().classes.note_class(function)
        members: Any = function
        initializer = getattr(members.__init__, "as_helper", members.__init__)
        is_plain = kind.__call__ is type.__call__ and members.__new__ is object.__new__
        if is_plain and type(initializer) is types.FunctionType and (own := followed(initializer)):
            return functools.partial(construct, function, own)
    elif helper := vars(function).get("as_helper") if hasattr(function, "__dict__") else None:
        return callee(helper)
    elif type(method := getattr(kind, "__call__", None)) is types.FunctionType:  # noqa: B004
        return types.MethodType(callee(method), function)
    return unfollowed(function)


def note_reachable(tracer: Tracer, value: Any, levels: int) -> None:
    if tracer.backend.is_value(value):
        return
    if expressions.is_iterator(value):
        tracer.will_advance(value)
    if can_be_copied(value) or isinstance(value, CONTAINERS):
        tracer.may_change(value)
        for part in contents_of(value).values() if levels and can_be_copied(value) else ():
            note_reachable(tracer, part, levels - 1)


def note_closure(tracer: Tracer, function: types.FunctionType) -> None:
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        held = contents_of(cell).get("")
        if isinstance(held, Maybe | Clash):
            fail(
                f"'{function.__name__}' reads '{name}', which differs from path to path; pass it "
                "as an argument"
            )
        tracer.may_change(cell)
        note_reachable(tracer, held, 3)


def note_outside_state(tracer: Tracer, function: Any, args: list[Any]) -> None:
    """For the library's functions whose answers change from call to call."""
    if args and tracer.journals and "random" in type(args[0]).__module__.strip("_").split("."):
        fail("this would draw once, while it is traced; pass random numbers in an array")
    if function is os.getenv or (args and args[0] is os.environ):
        for name in args[:1] if function is os.getenv else args[1:2]:
            tracer.guards.note_entry(os.environ, name)


def unfollowed(function: Any) -> Any:
    """It may read or change whatever it is given."""

    def call(*args: Any, **kwargs: Any) -> Any:
        tracer = current()
        owner = getattr(function, "__self__", None)
        is_users = type(function) is types.FunctionType and not is_library(function)
        if is_users:
            note_possible_reads(tracer, function, [*args, *kwargs.values()])
            note_closure(tracer, function)
        elif function in CALLERS:
            args = (
                tuple(
                    callee(one) if callable(one) and not isinstance(one, type) else one
                    for one in args[:1]
                )
                + args[1:]
            )
            kwargs = {
                name: callee(one) if name == "key" and one else one for name, one in kwargs.items()
            }
        note_outside_state(tracer, function, [owner, *args] if owner is not None else list(args))
        if isinstance(owner, CONTAINERS) and function.__name__ in MUTATORS:
            tracer.will_change(owner)
        elif function in (setattr, delattr) and args:
            tracer.will_change(args[0])
        for argument in [owner, *args, *kwargs.values()]:
            if not isinstance(argument, (*CONTAINERS, tuple)) and can_be_copied(argument):
                tracer.guards.note_parts(argument)
            note_reachable(tracer, argument, 3 if is_users else 0)
        result = function(*args, **kwargs)
        is_copy = function in MAKERS or getattr(function, "__name__", "") == "copy"
        if isinstance(function, type) or is_copy or isinstance(result, Iterator):
            tracer.note_birth(result)
        return result

    return call


def with_stand_in(function: Any, stand_in: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
    result = stand_in(*args, **kwargs)
    return unfollowed(function)(*args, **kwargs) if result is NotImplemented else result


def run_time_range(*bounds: Any) -> Any:
    tracer = current()
    backend = tracer.backend
    if not any(map(backend.is_value, bounds)) or len(bounds) > 3:
        return NotImplemented
    if backend.common_kind([0, *bounds]) != backend.common_kind([0]):
        fail("a range takes integers; convert a float with int()")
    start, stop, step = (0, bounds[0], 1) if len(bounds) == 1 else (*bounds, 1)[:3]
    return range_of(tracer, start, stop, step)


def enumerated(items: Any, start: Any = 0) -> Any:
    if not isinstance(items, Range):
        return NotImplemented
    rounds = count_rounds(current(), items.start, items.stop, items.step)
    return Range(
        0, rounds, 1, lambda at: (start + at, items.present(items.start + at * items.step))
    )


def backwards(items: Any) -> Any:
    if isinstance(items, range):
        return items[::-1]
    if not isinstance(items, Range):
        return NotImplemented
    rounds = count_rounds(current(), items.start, items.stop, items.step)
    return Range(
        0, rounds, 1, lambda at: items.present(items.start + (rounds - 1 - at) * items.step)
    )


def attribute_or(owner: Any, name: str, *default: Any) -> Any:
    if default and type(getattr(owner, name, None)) is Maybe:
        fail(f"whether '{name}' exists is known only at run time; assign it beforehand")
    expressions.note_attribute(owner, name)
    return expressions.attribute(owner, name) if hasattr(owner, name) else NotImplemented


STAND_INS: dict[int, Any] = {
    id(range): run_time_range,
    id(enumerate): lambda *args, **kwargs: enumerated(*args, **kwargs) if args else NotImplemented,
    id(reversed): backwards,
    id(any): expressions.any_of,
    id(all): lambda items: expressions.any_of(items, is_all=True),
    id(bool): lambda value=False: expressions.truth(value),
    id(getattr): attribute_or,
    id(hasattr): lambda owner, name: attribute_or(owner, name, None) is not NotImplemented,
}
MUTATORS = {
    *("add", "append", "appendleft", "clear", "discard", "extend", "fill", "insert", "pop"),
    *("popitem", "popleft", "remove", "reverse", "rotate", "setdefault", "sort", "update"),
}
# What rewritten code knows by name.
RUNTIME = types.SimpleNamespace(**vars(expressions), callee=callee, Frame=Frame)

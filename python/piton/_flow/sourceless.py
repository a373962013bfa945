"""Guards what a function may read when it has no source, and so cannot be rewritten to tell."""

import functools
import inspect
import itertools
import os
import types
from collections.abc import Iterable
from typing import Any

from .memory import ABSENT, contents_of
from .source import codes_in, global_names_of, is_library
from .tracer import Tracer


def names_in(function: types.FunctionType) -> set[str]:
    """Its strings count too, since it may give one to `getattr`."""
    codes = codes_in(function.__code__)
    return {one for code in codes for one in code.co_names + code.co_consts if type(one) is str}


def held_by(value: Any) -> Iterable[Any]:
    """What can be reached from it without naming an attribute."""
    if isinstance(value, types.FunctionType):
        return [
            *map(value.__globals__.get, global_names_of(value.__code__)),
            *(contents_of(cell).get("") for cell in value.__closure__ or ()),
            value.__defaults__,
            value.__kwdefaults__,
        ]
    if isinstance(value, types.MethodType):
        return value.__func__, value.__self__
    if isinstance(value, staticmethod | classmethod):
        return (value.__func__,)
    if isinstance(value, property):
        return (value.fget,)
    if isinstance(value, functools.partial):
        return value.func, value.args, value.keywords
    if isinstance(value, list | tuple | dict):
        return contents_of(value).values()
    # Python calls these itself.
    classes = (value if isinstance(value, type) else type(value)).__mro__
    members = (vars(one).items() for one in classes if not is_library(one))
    return [one for name, one in itertools.chain(*members) if name[:2] == "__" and callable(one)]


def note_possible_reads(tracer: Tracer, function: types.FunctionType, arguments: list[Any]) -> None:
    """Any name in the code that it can reach may be read from any object that it can reach."""
    names: set[str] = set()
    owners: dict[int, Any] = {}
    pending = [function, *arguments]
    while pending:
        value = pending.pop()
        if isinstance(value, str | int | float | None) or id(value) in owners:
            continue
        is_shared = isinstance(value, type | types.ModuleType | types.FunctionType)
        if is_library(value) if is_shared else tracer.backend.is_value(value):
            continue
        owners[id(value)] = value
        pending += held_by(value)
        reads = [(value, name) for name in names]
        if isinstance(value, types.FunctionType):
            tracer.guards.note_function(value, global_names_of(value.__code__))
            reads += itertools.product(owners.values(), new := names_in(value) - names)
            names |= new
        for owner, name in reads:
            if (part := inspect.getattr_static(owner, name, ABSENT)) is not ABSENT:
                tracer.guards.note_attribute(owner, name)
                pending.append(part)
    # Only code that probes for an attribute depends on its absence.
    if names & {"getattr", "hasattr", "AttributeError"}:
        for owner, name in itertools.product(owners.values(), names):
            tracer.guards.note_attribute(owner, name)
    if names & {"environ", "getenv"}:
        for name in names:
            tracer.guards.note_entry(os.environ, name)

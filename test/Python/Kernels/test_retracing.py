# REQUIRES: python-package
# RUN: %pytest %s
"""A kernel is traced again once something that it has read from outside changes."""

import dataclasses
import functools
import os
import sys
import types

import numpy as np
import pytest
from support import assert_agrees, traced

SCALE = 2


def assert_follows(function, change):
    kernel = traced(function)
    assert_agrees(function, kernel)
    before = function(3)
    change()
    assert function(3) != before
    assert_agrees(function, kernel)


class Settings:
    size = 2

    def __init__(self, **fields):
        vars(self).update(fields)

    def scaled(self, n):
        return n * SCALE

    @property
    def scale(self):
        return SCALE

    @property
    def inner_value(self):
        return self.inner.value

    def __getitem__(self, key):
        return self.value


def scales():
    yield SCALE


def scaled(n):
    return n * SCALE


@functools.singledispatch
def dispatched(n):
    return n * SCALE


@dataclasses.dataclass
class Tiling:
    size: int = 0

    def __post_init__(self):
        self.size = SCALE


READERS = {
    "directly": lambda n: n * SCALE,
    "in a helper": lambda n: scaled(n),
    "in a method": lambda n: Settings().scaled(n),
    "in a comprehension": lambda n: [n * SCALE for _ in "ab"],
    "in a generator": lambda n: n * next(scales()),
    "in a property": lambda n: n * Settings().scale,
    "in __post_init__": lambda n: n * Tiling().size,
    "through map": lambda n: list(map(scaled, [n])),
    "through singledispatch": lambda n: dispatched(n),
    "through its module": lambda n: n * sys.modules[__name__].SCALE,
}


@pytest.mark.parametrize("reader", READERS)
def test_a_global(reader, monkeypatch):
    assert_follows(READERS[reader], lambda: monkeypatch.setitem(globals(), "SCALE", 5))


def test_a_helper_that_is_defined_again(monkeypatch):
    assert_follows(lambda n: scaled(n), lambda: monkeypatch.setitem(globals(), "scaled", abs))


def test_a_global_that_comes_to_hide_a_builtin(monkeypatch):
    assert_follows(lambda n: abs(n), lambda: monkeypatch.setitem(globals(), "abs", scaled))


def test_a_closure_cell():
    scale = 2

    def change():
        nonlocal scale
        scale = 2.5

    assert_follows(lambda n: n * scale, change)


def test_a_class_attribute(monkeypatch):
    settings = Settings()
    assert_follows(lambda n: n * Settings.size, lambda: monkeypatch.setattr(Settings, "size", 3))
    assert_follows(lambda n: n * settings.size, lambda: monkeypatch.setattr(Settings, "size", 4))


def test_a_method_that_is_replaced(monkeypatch):
    change = functools.partial(monkeypatch.setattr, Settings, "scaled", lambda self, n: -n)
    assert_follows(lambda n: Settings().scaled(n), change)


def test_an_attribute_that_comes_to_hide_that_of_its_class():
    settings = Settings()
    assert_follows(lambda n: n * settings.size, lambda: setattr(settings, "size", 3))


def test_an_attribute_that_comes_to_exist():
    settings = Settings()
    assert_follows(lambda n: getattr(settings, "value", n), lambda: setattr(settings, "value", 9))


@dataclasses.dataclass(slots=True)
class Slotted:
    value: int


@pytest.mark.parametrize("kind", [Settings, Slotted, types.SimpleNamespace])
def test_an_attribute(kind):
    outer = Settings(items=[kind(value=2)])
    assert_follows(lambda n: n * outer.items[0].value, lambda: setattr(outer.items[0], "value", 3))


def test_an_attribute_of_a_module():
    module = types.ModuleType("settings")
    module.value = 2
    assert_follows(lambda n: n * module.value, lambda: setattr(module, "value", 3))


def test_an_attribute_behind_a_property():
    outer = Settings(inner=Settings(value=2))
    assert_follows(lambda n: n * outer.inner_value, lambda: setattr(outer.inner, "value", 3))


def test_an_attribute_behind_getitem():
    settings = Settings(value=2)
    assert_follows(lambda n: n * settings[0], lambda: setattr(settings, "value", 3))


def test_the_owner_of_a_bound_method():
    class Scaler(Settings):
        def apply(self, n):
            return n * self.value

    apply = Scaler(value=2).apply
    assert_follows(lambda n: apply(n), lambda: setattr(apply.__self__, "value", 3))


def test_an_argument_of_a_partial():
    items = [2]
    apply = functools.partial(lambda given, n: n * given[0], items)
    assert_follows(lambda n: apply(n), lambda: items.insert(0, 3))


@pytest.mark.parametrize("items", [[2, 3], {0: 2}, np.array([2.0]), bytearray(b"a")], ids=type)
def test_an_item(items):
    assert_follows(lambda n: n * items[0], lambda: items.__setitem__(0, 7))


@pytest.mark.parametrize("depth", [2, 7])
def test_an_item_of_an_item(depth):
    nested = innermost = [2]
    for _ in range(depth):
        nested = {"inner": nested}

    def function(n):
        part = nested
        for _ in range(depth):
            part = part["inner"]
        return n * part[0]

    assert_follows(function, lambda: innermost.insert(0, 3))


def test_containers_that_grow():
    items, members, table = [1], {1}, {}
    assert_follows(lambda n: n + sum(items), lambda: items.append(4))
    assert_follows(lambda n: n in members, functools.partial(members.add, 3))
    assert_follows(lambda n: table.get("key", n), lambda: table.update(key=8))


def test_the_environment(monkeypatch):
    monkeypatch.setenv("TILE", "2")
    assert_follows(lambda n: n * int(os.environ["TILE"]), lambda: monkeypatch.setenv("TILE", "3"))


@pytest.mark.parametrize(
    "read",
    [
        "settings.inner.value",
        "settings.inner_value",
        "settings.inner[0]",
        "getattr(held[0], 'value')",
        "(lambda one=settings: one.inner.value)()",
        "getattr(settings, 'later', 2)",
        "helper()",
        "int(os.environ['TILE'])",
    ],
)
def test_a_function_without_source(read, monkeypatch):
    inner = Settings(value=2)
    names = {"settings": Settings(inner=inner), "held": [inner], "os": os}
    names["helper"] = lambda: inner.value
    monkeypatch.setenv("TILE", "2")

    def change():
        inner.value = names["settings"].later = 3
        monkeypatch.setenv("TILE", "3")

    assert_follows(eval(f"lambda n: n * {read}", names), change)


def test_only_a_change_traces_again():
    traces, settings = [], Settings(value=1000.5, unread=1)

    def function(n):
        traces.append(None)
        return n * settings.value

    kernel = traced(function)
    kernel(1)
    settings.value, settings.unread = float("1000.5"), 2
    kernel(2)
    assert len(traces) == 1
    settings.value = 4
    assert (kernel(2), kernel(3), len(traces)) == ([8], [12], 2)

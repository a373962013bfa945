"""Compiled modules, their functions and their variables."""

import os
from collections.abc import Callable, ItemsView, Iterator, Mapping, ValuesView
from dataclasses import dataclass, replace
from functools import partial
from operator import index
from threading import get_ident, main_thread
from typing import Any

from numpy.typing import NDArray

from . import _native
from ._conversions import NeedsStandIn

Callbacks = Mapping[str, Callable[..., object]]
MOST_BLOCKS = 65535


def is_main_thread() -> bool:
    return get_ident() == main_thread().ident


@dataclass(frozen=True)
class Recipe:
    """All that is needed to compile a module again, in another process or on another CPU."""

    source: bytes
    name: str
    plain: bool
    check: bool
    threads: int
    callbacks: Callbacks
    flags: tuple[bytes, ...] = ()
    absolute_name: str = ""


class Variables(Mapping[str, NDArray[Any]]):
    """A module's variables, by name. Reading one gives a copy, and assigning to one sets it."""

    def __init__(self, native: _native.Module) -> None:
        self._native = native
        self._positions = {os.fsdecode(name): at for at, name in enumerate(native.variables())}

    def __getitem__(self, name: str) -> NDArray[Any]:
        return self._native.read(self._positions[name], is_main_thread())

    def __setitem__(self, name: str, contents: object) -> None:
        self.update({name: contents})

    def update(self, contents: Mapping[str, object]) -> None:
        """Set several in one turn, so that no call sees only some. On an error none is set."""
        by_position = {self._positions[name]: value for name, value in contents.items()}
        self._native.write(by_position, is_main_thread())

    def snapshot(self) -> dict[str, NDArray[Any]]:
        """Read all in one turn, so that no call comes between any two of them."""
        return dict(zip(self._positions, self._native.read_all(is_main_thread()), strict=True))

    def items(self) -> ItemsView[str, NDArray[Any]]:
        return self.snapshot().items()

    def values(self) -> ValuesView[NDArray[Any]]:
        return self.snapshot().values()

    def __contains__(self, name: object) -> bool:
        return name in self._positions

    def __iter__(self) -> Iterator[str]:
        return iter(self._positions)

    def __len__(self) -> int:
        return len(self._positions)


class Program:
    """What a module shares with its functions. If they held the module, it would be a cycle."""

    def __init__(self, recipe: Recipe, contents: Mapping[str, object]) -> None:
        self.recipe = recipe
        self.native = _native.Module(
            recipe.source, recipe.name, recipe.plain, recipe.check, recipe.threads, recipe.flags
        )
        self.variables = Variables(self.native)
        for name in recipe.callbacks:
            self.native.expect_callback(name)
        self.variables.update(contents)

    def __reduce__(self) -> tuple[Any, ...]:
        # The headers beside a source must be found from any folder.
        recipe = replace(self.recipe, name=self.recipe.absolute_name or self.recipe.name)
        return Program, (recipe, self.variables.snapshot())


class Function:
    """A public function of a compiled module."""

    def __init__(
        self, program: Program, position: int, name: str, type: str, outputs: list[int]
    ) -> None:
        self._outputs = outputs
        self._program = program
        self._position = position
        self.name = name
        self.type = type

    def __call__(self, *arguments: object, blocks: int = 1) -> Any:
        """Give the results and then the `piton.out` arguments: one alone, several as a tuple.

        The arguments are arrays, DLPack tensors or Python numbers. `blocks` launches a kernel.
        """
        if not 1 <= index(blocks) <= MOST_BLOCKS:
            raise ValueError(f"blocks takes 1 to {MOST_BLOCKS}, not {blocks}")
        program = self._program
        try:
            return program.native.call(
                self._position, arguments, blocks, program.recipe.callbacks, is_main_thread()
            )
        except NeedsStandIn as error:
            need = error.with_traceback(None)
        return need.call_again(partial(self, blocks=blocks), arguments, self._outputs)

    def __repr__(self) -> str:
        return f"<piton.Function @{self.name}: {self.type}>"


class Module:
    """A compiled program. Its public functions are its attributes, and its items.

    Several threads may call it; if it has variables, they take turns. A pickled module carries its
    source, its callbacks and its variables' contents, and is compiled again where it is loaded.
    """

    def __init__(self, program: Program) -> None:
        self._program = program
        self._functions = {
            os.fsdecode(name): Function(program, position, os.fsdecode(name), kind, outputs)
            for position, (name, kind, outputs) in enumerate(program.native.functions())
        }
        # Going through __getattr__ would take as long as a small call.
        for name, function in self._functions.items():
            if not hasattr(Module, name):
                vars(self).setdefault(name, function)

    @property
    def variables(self) -> Variables:
        return self._program.variables

    def _missing(self, name: str) -> str:
        known = ", ".join(map(repr, self._functions)) or "none"
        return f"the program has no function {name!r} to call; those that it has are: {known}"

    def __getitem__(self, name: str) -> Function:
        if name not in self._functions:
            raise KeyError(self._missing(name))
        return self._functions[name]

    def __getattr__(self, name: str) -> Function:
        raise AttributeError(name if name.startswith("_") else self._missing(name))

    def __iter__(self) -> Iterator[str]:
        return iter(self._functions)

    def __reduce__(self) -> tuple[Any, ...]:
        return Module, (self._program,)

    def __repr__(self) -> str:
        return f"<piton.Module of {self._program.recipe.name}: {', '.join(self._functions)}>"

"""`Module`."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from ._missing import lacking
from ._nest import flatten
from ._variables import Variable

__all__ = ["Module"]


@lacking("name_scope", "with_name_scope")
class Module:
    """Finds the variables in its attributes, also in lists, dicts and other modules."""

    def __init__(self, name: str | None = None) -> None:
        if name is not None and not name.isidentifier():
            raise ValueError(f"{name!r} is no name for a module; use a Python identifier")
        self._name = name

    @property
    def name(self) -> str:
        words = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=.)(?=[A-Z][a-z])", "_", type(self).__name__)
        return vars(self).get("_name") or words.lower()

    def _find(self, is_wanted: Callable[[object], bool], seen: set[int]) -> Iterator[Any]:
        """Its own by the names of its attributes, and then those of each module among them."""
        seen.add(id(self))
        inner = []
        for leaf in flatten(dict(vars(self))):
            if id(leaf) in seen or not isinstance(leaf, Variable | Module):
                continue
            seen.add(id(leaf))
            if is_wanted(leaf):
                yield leaf
            if isinstance(leaf, Module):
                inner.append(leaf)
        for module in inner:
            yield from module._find(is_wanted, seen)

    @property
    def submodules(self) -> tuple["Module", ...]:
        return tuple(self._find(lambda leaf: isinstance(leaf, Module), set()))

    @property
    def variables(self) -> tuple[Variable, ...]:
        return tuple(self._find(lambda leaf: isinstance(leaf, Variable), set()))

    @property
    def trainable_variables(self) -> tuple[Variable, ...]:
        return tuple(one for one in self.variables if one.trainable)

    @property
    def non_trainable_variables(self) -> tuple[Variable, ...]:
        return tuple(one for one in self.variables if not one.trainable)

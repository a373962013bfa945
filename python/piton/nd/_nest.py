"""Takes nested lists, tuples and dicts apart, and builds others like them."""

from collections import OrderedDict, defaultdict
from collections.abc import Callable, Hashable, Iterator
from typing import Any

from ._composite import Composite

# `None` for a leaf; otherwise a class, its keys or `None`, and the structure of each item.
Structure = tuple[type, tuple[Hashable, ...] | None, tuple[Any, ...]] | None


def sorted_keys(mapping: Any) -> tuple[Hashable, ...]:
    try:
        return tuple(sorted(mapping))
    except TypeError:
        return tuple(mapping)


def take_apart(value: Any, leaves: list[Any], opens_composites: bool = False) -> Structure:
    """Add the leaves to a list. Those of a dict come in the order of its sorted keys."""
    if isinstance(value, list | tuple):
        keys, items = None, list(value)
    elif isinstance(value, dict):
        keys, items = tuple(value), [value[key] for key in sorted_keys(value)]
    elif opens_composites and isinstance(value, Composite):
        keys, items = None, value._parts()
    else:
        leaves.append(value)
        return None
    return type(value), keys, tuple([take_apart(one, leaves, opens_composites) for one in items])


def put_together(structure: Structure, leaves: Iterator[Any]) -> Any:
    if structure is None:
        return next(leaves)
    kind: Any = structure[0]
    keys, items = structure[1], [put_together(one, leaves) for one in structure[2]]
    if keys is not None:
        by_key = dict(zip(sorted_keys(keys), items, strict=True))
        pairs = [(key, by_key[key]) for key in keys]
        return dict(pairs) if issubclass(kind, defaultdict) else kind(pairs)
    if issubclass(kind, Composite):
        return kind._from_parts(items)
    return kind(*items) if hasattr(kind, "_fields") else kind(items)


def outline_of(structure: Structure) -> Any:
    """Equal for two structures whose leaves correspond. Lists and tuples are alike."""
    if structure is None:
        return None
    kind, keys, items = structure
    order = keys and (keys if issubclass(kind, OrderedDict) else sorted_keys(keys))
    return order, [outline_of(one) for one in items]


def in_sorted_order(structure: Structure) -> Structure:
    """Equal for two structures that differ only in the order of a plain dict's keys."""
    if structure is None:
        return None
    kind, keys, items = structure
    return kind, sorted_keys(keys) if kind is dict else keys, tuple(map(in_sorted_order, items))


def is_nested(seq: Any) -> bool:
    """Tell whether it is a list, a tuple or a dict."""
    return isinstance(seq, list | tuple | dict)


def flatten(structure: Any) -> list[Any]:
    """Give the leaves of nested lists, tuples and dicts."""
    leaves: list[Any] = []
    take_apart(structure, leaves)
    return leaves


def pack_sequence_as(structure: Any, flat_sequence: Any) -> Any:
    """Build a structure like another, with these leaves."""
    leaves: list[Any] = []
    layout = take_apart(structure, leaves)
    if len(leaves) != len(flat_sequence):
        raise ValueError(f"the structure has {len(leaves)} leaves, not {len(flat_sequence)}")
    return put_together(layout, iter(flat_sequence))


def assert_same_structure(nest1: Any, nest2: Any) -> None:
    """Raise `ValueError` unless the leaves of two structures correspond."""
    if outline_of(take_apart(nest1, [])) != outline_of(take_apart(nest2, [])):
        first, second = (map_structure(lambda _: ..., one) for one in (nest1, nest2))
        raise ValueError(f"the structures {first} and {second} differ".replace("Ellipsis", "."))


def map_structure(func: Callable[..., Any], *structure: Any) -> Any:
    """Call a function on the corresponding leaves of some structures."""
    for other in structure[1:]:
        assert_same_structure(structure[0], other)
    rows = zip(*map(flatten, structure), strict=True)
    return pack_sequence_as(structure[0], [func(*row) for row in rows])

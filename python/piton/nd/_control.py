"""The ops that run Python functions under a condition or in a loop.

Eagerly each is plain Python. In a `function`, the same code is followed as a user's would be.
"""

import builtins
import contextlib
import functools
from collections.abc import Callable, Sequence
from typing import Any, TypeVar, cast

from .. import _flow
from ._backend import LITERALS, length_of
from ._convert import to_tensor
from ._creation import range as tensor_range
from ._host import Assert
from ._math import add_n
from ._math import cast as cast_elements
from ._nest import assert_same_structure, flatten, map_structure, pack_sequence_as
from ._operators import primitive
from ._recording import is_tracing, record_all
from ._tensor import Dense, Tensor

__all__ = [
    "case", "cond", "control_dependencies", "executing_eagerly", "foldl", "foldr", "group",
    "no_op", "switch_case", "tuple", "while_loop",
]  # fmt: skip

Followed = TypeVar("Followed", bound=Callable[..., Any])
Branch = Callable[[], Any]


def followed(function: Followed) -> Followed:
    @functools.wraps(function)
    def call(*args: Any) -> Any:
        return (_flow.with_followed_flow(function) if is_tracing() else function)(*args)

    return cast(Followed, call)


def with_tensors(structure: Any) -> Any:
    """Convert each number and variable in it."""
    return map_structure(
        lambda x: to_tensor(x) if isinstance(x, (Dense, *LITERALS)) else x, structure
    )


def choose(predicate: Any, first: Branch, second: Branch) -> Any:
    if not (callable(first) and callable(second)):
        raise TypeError("each branch is a function without arguments")
    if not is_tracing():
        return first() if predicate else second()
    results = []

    def traced(branch: Branch) -> Any:
        results.append(with_tensors(_flow.callee(branch)()))
        assert_same_structure(results[0], results[-1])
        return flatten(results[-1])

    leaves = _flow.choose(predicate, lambda: traced(first), lambda: traced(second))
    return pack_sequence_as(results[0], leaves)


def alone(result: Any, strict: bool) -> Any:
    is_single = not strict and isinstance(result, list | builtins.tuple) and len(result) == 1
    return result[0] if is_single else result


def cond(pred: Any, true_fn: Branch, false_fn: Branch, name: str | None = None) -> Any:
    """Give what one of two functions returns."""
    return choose(pred, true_fn, false_fn)


def first_that_holds(pairs: Sequence[Any], default: Branch) -> Any:
    if not pairs:
        return _flow.callee(default)()
    return choose(pairs[0][0], pairs[0][1], lambda: first_that_holds(pairs[1:], default))


def case(
    pred_fn_pairs: Any,
    default: Branch | None = None,
    exclusive: bool = False,
    strict: bool = False,
    name: str = "case",
) -> Any:
    """Give what the function of the first true predicate returns, or else the default."""
    pairs = list(pred_fn_pairs)
    if pairs and (exclusive or default is None):
        count = add_n([cast_elements(predicate, "int32") for predicate, _ in pairs])
        if exclusive:
            Assert(count <= 1, ["more than one predicate of an exclusive case holds"])
        if default is None:
            Assert(count >= 1, ["no predicate of this case holds, and it has no default"])
            default = pairs.pop()[1]
    if default is None:
        raise ValueError("a case needs a predicate or a default")
    return alone(first_that_holds(pairs, default), strict)


def switch_case(
    branch_index: Any, branch_fns: Any, default: Branch | None = None, name: str = "switch_case"
) -> Any:
    """Give what the function with this index returns; or else the default, or the last."""
    given = list(branch_fns.items() if isinstance(branch_fns, dict) else branch_fns)
    by_index: dict[int, Any] = dict(given if given and not callable(given[0]) else enumerate(given))
    if not by_index or sorted(by_index) != list(range(len(given))):
        raise ValueError("the branches must be numbered from 0, each with a number of its own")
    index = to_tensor(branch_index)
    if not index.dtype.is_integer:
        raise TypeError(f"the index of a branch is an integer, and not {index.dtype.name}")
    last = default or by_index.pop(len(given) - 1)
    return first_that_holds([(index == at, by_index[at]) for at in sorted(by_index)], last)


def refuse_options(parallel_iterations: Any, back_prop: Any, swap_memory: Any) -> None:
    if parallel_iterations not in (None, 1, 10) or not back_prop or swap_memory:
        raise ValueError(
            "Piton runs the rounds in order, and in memory; leave out parallel_iterations and "
            "swap_memory, and use stop_gradient in place of back_prop"
        )


def like(earlier: Any, values: Any) -> Any:
    """Give what a round has returned in the structure and the types of what it was given."""
    return map_structure(
        lambda old, new: to_tensor(new, old.dtype) if isinstance(old, Tensor) else new,
        earlier,
        values,
    )


def next_values(body: Callable[..., Any], values: Any) -> Any:
    given = _flow.callee(body)(*values)
    is_alone = len(values) == 1 and not (
        isinstance(given, list | builtins.tuple) and len(given) == 1
    )
    return like(values, [given] if is_alone else given)


@followed
def repeat_while(condition: Callable[..., Any], body: Callable[..., Any], values: Any) -> Any:
    while condition(*values):
        values = next_values(body, values)
    return values


@followed
def repeat_at_most(condition: Any, body: Callable[..., Any], values: Any, most: Tensor) -> Any:
    while most > 0 and condition(*values):
        values, most = next_values(body, values), most - 1
    return values


def while_loop(
    cond: Callable[..., Any],
    body: Callable[..., Any],
    loop_vars: Any,
    shape_invariants: Any = None,
    parallel_iterations: int = 10,
    back_prop: bool = True,
    swap_memory: bool = False,
    maximum_iterations: Any = None,
    name: str | None = None,
) -> Any:
    """Replace the values by what `body` makes of them, for as long as `cond` holds.

    A size may change from round to round, within `shape_invariants` if those are given.
    """
    refuse_options(parallel_iterations, back_prop, swap_memory)
    if not isinstance(loop_vars, list | builtins.tuple) or not loop_vars:
        raise TypeError(
            "loop_vars is a list or a tuple, with a value for each argument of the body"
        )
    values = with_tensors(loop_vars)
    if maximum_iterations is None:
        values = repeat_while(cond, body, values)
    else:
        values = repeat_at_most(cond, body, values, to_tensor(maximum_iterations))
    for x, invariant in zip(flatten(values), flatten(shape_invariants or []), strict=False):
        x.shape.assert_is_compatible_with(getattr(invariant, "shape", invariant))
    return values


def sequences_of(elems: Any) -> Any:
    """Nested lists of numbers are one tensor, and other lists are several."""
    is_data = isinstance(elems, list) and not any(hasattr(x, "shape") for x in flatten(elems))
    sequences = to_tensor(elems) if is_data else map_structure(to_tensor, elems)
    lengths = {x.shape[0] if x.ndim else -1 for x in flatten(sequences)} - {None}
    if -1 in lengths or len(lengths) > 1:
        raise ValueError("the sequences must have a first axis, of one length")
    return sequences


def slices_at(sequences: Any, index: Any) -> Any:
    return map_structure(lambda x: x[index], sequences)


@followed
def fold_rows(fn: Callable[..., Any], sequences: Any, total: Any, rows: Any) -> Any:
    for row in rows:
        total = like(total, fn(total, slices_at(sequences, row)))
    return total


def fold(fn: Callable[..., Any], elems: Any, initializer: Any, is_reversed: bool) -> Any:
    sequences = sequences_of(elems)
    length = length_of(flatten(sequences)[0])
    start, stop, step = (length - 1, -1, -1) if is_reversed else (0, length, 1)
    if initializer is None:
        initializer, start = slices_at(sequences, start), start + step
    rows = (tensor_range if is_tracing() else range)(start, stop, step)
    return fold_rows(fn, sequences, with_tensors(initializer), rows)


def foldl(
    fn: Callable[..., Any],
    elems: Any,
    initializer: Any = None,
    parallel_iterations: int = 10,
    back_prop: bool = True,
    swap_memory: bool = False,
    name: str | None = None,
) -> Any:
    """Accumulate the slices along the first axis, from the first to the last."""
    refuse_options(parallel_iterations, back_prop, swap_memory)
    return fold(fn, elems, initializer, is_reversed=False)


def foldr(
    fn: Callable[..., Any],
    elems: Any,
    initializer: Any = None,
    parallel_iterations: int = 10,
    back_prop: bool = True,
    swap_memory: bool = False,
    name: str | None = None,
) -> Any:
    """Accumulate the slices along the first axis, from the last to the first."""
    refuse_options(parallel_iterations, back_prop, swap_memory)
    return fold(fn, elems, initializer, is_reversed=True)


def group(*inputs: Any, name: str | None = None) -> None:
    """Have the checks of these tensors made now. Effects always happen in the order of the code."""
    tensors = [x for x in flatten(inputs) if isinstance(x, Tensor)]
    if is_tracing():
        record_all(primitive("group"), *tensors)
    for x in [] if is_tracing() else tensors:
        x._look()


def tuple(tensors: Any, control_inputs: Any = None, name: str | None = None) -> list[Any]:
    """Give the tensors, once they and the control inputs have been checked."""
    given = [None if x is None else to_tensor(x) for x in tensors]
    group(given, control_inputs)
    return given


def control_dependencies(control_inputs: Any) -> contextlib.AbstractContextManager[None]:
    """Have the checks of these tensors made ahead of a `with` block."""
    group(control_inputs)
    return contextlib.nullcontext()


def no_op(name: str | None = None) -> None:
    """Do nothing, as one branch of a `cond` may."""


def executing_eagerly() -> bool:
    """Tell whether this code is outside every `function`."""
    return not is_tracing()

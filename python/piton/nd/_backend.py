"""Records the control flow of a `function` as `nd.cond` and `nd.while_loop`."""

import functools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from .._flow import Counter
from . import _creation, _regular
from . import _dtypes as dtypes
from ._convert import to_tensor
from ._graph import Region
from ._indexing import where
from ._math import cast
from ._operators import Cond, While, primitive
from ._recording import Context, add, record_all, with_type
from ._shaping import reshape, shape
from ._tensor import Dense, Tensor
from ._types import TensorType, common_type, tensor_type
from .errors import DTypeError, ShapeError

BOOL = tensor_type(dtypes.bool, ())
LITERALS = (bool, int, float, complex, str, bytes, np.ndarray, np.generic)


def length_of(x: Dense) -> Any:
    return len(x) if x.ndim == 0 or x.shape[0] is not None else shape(x)[0]


def on_tensors(op: Callable[..., Any], least: int = 1) -> Callable[..., Any]:
    """Give a stand-in that leaves Python's own values to the builtin."""

    def stand_in(*args: Any, **kwargs: Any) -> Any:
        applies = not kwargs and len(args) >= least and any(isinstance(x, Dense) for x in args)
        return op(*args) if applies else NotImplemented

    return stand_in


def python_range(*bounds: Any) -> Tensor:
    """Unlike the op, it is empty if its step leads away from its stop."""
    start, stop, step = (0, *bounds, 1) if len(bounds) == 1 else (*bounds, 1)[:3]
    first, last, delta = _creation.range_bounds(start, stop, step, None)
    last = where(delta > 0, _regular.maximum(first, last), _regular.minimum(first, last))
    return _creation.range(first, last, delta)


STAND_INS: dict[int, Callable[..., Any]] = {
    id(range): on_tensors(python_range),
    id(len): on_tensors(length_of),
    id(int): on_tensors(lambda x: cast(x, dtypes.int32)),
    id(float): on_tensors(lambda x: cast(x, dtypes.float32)),
    id(min): on_tensors(lambda *all: functools.reduce(_regular.minimum, all), 2),
    id(max): on_tensors(lambda *all: functools.reduce(_regular.maximum, all), 2),
}


class TensorBackend:
    # As in TensorFlow, a loop is recorded only if a tensor decides its rounds.
    records_python_loops, allows_python_effects = False, True

    def __init__(self, context: Context) -> None:
        self.context = context

    def is_value(self, value: object) -> bool:
        return isinstance(value, Dense)

    def is_visible(self, value: Dense) -> bool:
        owner = value._owner if isinstance(value, Tensor) else None
        return not isinstance(owner, Region) or owner.is_open

    def is_positive(self, value: Any) -> bool:
        return isinstance(value, int) and value > 0

    def common_kind(self, values: Sequence[Any]) -> TensorType | None:
        if not all(isinstance(value, (Dense, *LITERALS)) for value in values):
            return None
        types = [x._latest_type() for x in values if isinstance(x, Dense)]
        literals = [value for value in values if not isinstance(value, Dense)]
        # An int that meets a float becomes one.
        dtype = (
            types[0].dtype if types else dtypes.float32 if float in map(type, literals) else None
        )
        try:
            return common_type([*types, *(to_tensor(value, dtype)._type for value in literals)])
        except (TypeError, ValueError):
            return None

    def describe(self, value: Dense) -> str:
        return f"a tensor of {value.dtype.name} with the shape {value.shape}"

    def convert(self, value: Any, kind: Any) -> Tensor:
        return with_type(to_tensor(value, kind.dtype), kind)

    def placeholder(self, kind: Any) -> Tensor:
        return with_type(_creation.zeros([size or 0 for size in kind.sizes], kind.dtype), kind)

    def truth(self, value: Any) -> Tensor:
        x = to_tensor(value)
        if any(size not in (1, None) for size in x.shape):
            raise ShapeError(
                f"a tensor of the shape {x.shape} is no condition; reduce it, or use where"
            )
        if x.dtype is dtypes.string:
            raise DTypeError("a string is no condition; compare it with another")
        scalar = reshape(x, []) if x.ndim else x
        return scalar if x.dtype is dtypes.bool else _regular.not_equal(scalar, 0)

    def select(self, condition: Any, first: Any, second: Any) -> Any:
        if isinstance(condition, bool):
            return first if condition else second
        return where(condition, first, second)

    def require(self, holds: Any, fault: str, message: str, *values: Any) -> None:
        shown = [to_tensor(value) for value in values if isinstance(value, Dense)]
        text = (
            message.format(*("?" if isinstance(one, Dense) else one for one in values))
            if values
            else message
        )
        if holds is not True:
            record_all(primitive("assert", message=f"this code {text}"), to_tensor(holds), *shown)

    def stand_in(self, function: object) -> Callable[..., Any] | None:
        # A kernel is launched here, where in another kernel it would be a plain function.
        if hasattr(type(function), "_launch") and callable(function):
            return function
        return STAND_INS.get(id(function))

    def items_of(self, value: Dense) -> tuple[Any, Callable[[Tensor], Tensor]]:
        x = to_tensor(value)
        trace = self.context.trace
        if trace and (steps := trace.ranges.get(id(x))):
            _, start, delta = steps
            return length_of(x), lambda at: start + cast(at, x.dtype) * delta
        return length_of(x), lambda at: x[at]

    def count_ops(self) -> int:
        return 0

    def new_region(self) -> Region:
        return Region()

    def extend(self, region: Region) -> None:
        pass

    def enter(self, region: Region) -> None:
        region.is_open = True
        self.context.regions.append(region)

    def leave(self) -> None:
        self.context.regions.pop().is_open = False

    def add_argument(self, region: Region, kind: Any) -> Tensor:
        return region.add_parameter(kind)

    def finish(self, region: Region, outputs: Callable[[], Sequence[Tensor]]) -> list[Tensor]:
        """Give a region its outputs, which are made in it. Gives the tensors that it takes in."""
        self.enter(region)
        try:
            region.outputs = [region.index_of(x) for x in outputs()]
        finally:
            self.leave()
        return list(region.inputs.values())

    def add_branch(
        self,
        condition: Tensor,
        sides: Sequence[tuple[Region, Sequence[Tensor]]],
        kinds: Sequence[Any],
    ) -> Sequence[Tensor]:
        (first, firsts), (second, seconds) = sides
        inputs = self.finish(first, lambda: firsts) + self.finish(second, lambda: seconds)
        return add(Cond(first, second), [condition, *inputs], [(kind, None) for kind in kinds])

    def add_loop(
        self,
        body: Region,
        carried: Sequence[tuple[Any, Tensor, Tensor, Tensor]],
        counter: Counter | None,
        goes_on: tuple[Any, Any],
    ) -> Sequence[Tensor]:
        starts, continues = goes_on
        kinds: list[Any]
        kinds, firsts, arguments, nexts = ([one[part] for one in carried] for part in range(4))
        if counter:
            starts = counter.start < counter.stop
            kinds.append(counter.argument._type)
            firsts.append(to_tensor(counter.start))
            arguments.append(counter.argument)

        def outputs() -> list[Tensor]:
            if not counter:
                return [to_tensor(continues), *nexts]
            following = counter.argument + counter.step
            is_inside = following < counter.stop
            return [is_inside if continues is True else is_inside & continues, *nexts, following]

        inputs = self.finish(body, outputs)
        body.parameters = [x._index for x in (body.add_parameter(BOOL), *arguments)]
        results = [(kind, None) for kind in (BOOL, *kinds)]
        return add(While(body), [to_tensor(starts), *firsts, *inputs], results)[
            1 : 1 + len(carried)
        ]

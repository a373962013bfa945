"""The ops that reach outside a program: callbacks, printing, assertions and the clock."""

import contextlib
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from ._composite import Composite
from ._convert import to_tensor
from ._dtypes import DType, as_dtype, string
from ._literals import Array
from ._nest import put_together, take_apart
from ._operators import STOP_GRADIENT, Callback, primitive
from ._recording import STATE, add, new_context, record, record_all
from ._tensor import Dense, Tensor, computed
from ._trace import Trace
from ._types import tensor_type
from ._variables import Variable
from .errors import DTypeError, RunError

__all__ = ["Assert", "numpy_function", "print", "py_function", "timestamp"]

# It takes tensors, and gives one for each result.
Host = Callable[[list[Tensor]], list[Tensor]]


def call_in_trace(
    trace: Trace,
    name: str,
    host: Host,
    inputs: list[Tensor],
    wanted: Sequence[DType],
    likely_rank: int,
) -> list[Tensor]:
    """The compiler needs the results' ranks, so the first call is made at once, if it can be."""
    answer: list[Array] = []
    is_in_body = len(STATE.context.regions) == 1
    values = (
        trace.first_values_of(inputs)
        if wanted and is_in_body and not trace.earlier_callback_types
        else None
    )
    if trace.earlier_callback_types:
        types = trace.earlier_callback_types.pop(0)
    elif values is not None:
        with new_context():
            first = host(values)
        answer += [x._look() for x in first]
        types = [tensor_type(x.dtype, (None,) * x.ndim) for x in first]
    else:
        types = [tensor_type(dtype, (None,) * likely_rank) for dtype in wanted]
    input_dtypes = [x.dtype for x in inputs]

    def callback(*arrays: Array) -> tuple[Array, ...]:
        if answer:
            given, answer[:] = tuple(answer), []
            return given
        with new_context():
            pairs = zip(input_dtypes, arrays, strict=True)
            results = host(
                [computed(tensor_type(dtype, array.shape), array) for dtype, array in pairs]
            )
        refuse_other_ranks(name, results, made)
        return tuple(x._look() for x in results)

    made = add(Callback(name, callback), inputs, [(type, None) for type in types])
    trace.callback_types.append(types)
    trace.answers.append(answer)
    if values is None:
        trace.guesses.update((id(x), x) for x in made)
    else:
        trace.first_values.update((x._index, value) for x, value in zip(made, first, strict=True))
    return made


def refuse_other_ranks(name: str, results: Sequence[Tensor], expected: Sequence[Tensor]) -> None:
    for x, model in zip(results, expected, strict=True):
        if x.ndim != model.ndim:
            raise ValueError(
                f"{name} returns a tensor of rank {x.ndim}, where the function was compiled for "
                f"rank {model.ndim}; state its shape with set_shape, before any op uses it"
            )


def call_host(
    name: str,
    host: Host,
    inputs: Sequence[Any],
    wanted: Sequence[DType],
    more: Sequence[Tensor] = (),
) -> list[Tensor]:
    tensors, trace = [to_tensor(x) for x in inputs], STATE.context.trace
    if not trace:
        return host(tensors)
    likely_rank = tensors[0].ndim if tensors else 0
    return call_in_trace(trace, name, host, [*tensors, *more], wanted, likely_rank)


@contextlib.contextmanager
def holding(variables: Sequence[Variable], contents: Sequence[Tensor]) -> Iterator[None]:
    """Give variables other contents for the time of a callback."""
    earlier = [variable._contents for variable in variables]
    try:
        for variable, x in zip(variables, contents, strict=True):
            variable._contents = x
        yield
        if any(one._contents is not x for one, x in zip(variables, contents, strict=True)):
            raise ValueError(
                "a callback cannot assign a variable that its function assigns; return the value"
            )
    finally:
        for variable, x in zip(variables, earlier, strict=True):
            variable._contents = x


def call_user(name: str, function: Callable[[list[Tensor]], Any], inp: Any, tout: Any) -> Any:
    is_single = not isinstance(tout, list | tuple)
    wanted = [
        as_dtype(getattr(one, "dtype", one) if not isinstance(one, type) else one)
        for one in ([tout] if is_single else tout)
        if one is not None
    ]

    # A `function` stores its variables when it ends, and the callback must see them as they are.
    given, trace = list(inp), STATE.context.trace
    assigned = trace.assigned_variables() if trace else []
    contents = [record(STOP_GRADIENT, variable._current()) for variable in assigned]

    def host(tensors: list[Tensor]) -> list[Tensor]:
        with holding(assigned, tensors[len(given) :]):
            returned = function(tensors[: len(given)])
        is_sequence = isinstance(returned, tuple) or (isinstance(returned, list) and not is_single)
        values = [] if not wanted else list(returned) if is_sequence else [returned]
        if len(values) != len(wanted):
            raise ValueError(f"{name} returns {len(values)} values, but Tout has {len(wanted)}")
        results = [to_tensor(value, dtype) for value, dtype in zip(values, wanted, strict=True)]
        for x, dtype in zip(results, wanted, strict=True):
            if x.dtype is not dtype:
                raise DTypeError(f"{name} returns {x.dtype.name}, but Tout has {dtype.name}")
        return results

    results = call_host(name, host, given, wanted, contents)
    return (results[0] if results else None) if is_single else results


def numpy_function(
    func: Callable[..., Any], inp: Any, Tout: Any, stateful: bool = True, name: str | None = None
) -> Any:
    """Call a Python function on NumPy arrays, each time that the op runs. It has no gradient."""
    return call_user(
        "numpy_function", lambda tensors: func(*(x.numpy() for x in tensors)), inp, Tout
    )


def py_function(func: Callable[..., Any], inp: Any, Tout: Any, name: str | None = None) -> Any:
    """Call a Python function on eager tensors, each time that the op runs."""
    return call_user("py_function", lambda tensors: func(*tensors), inp, Tout)


def element_text(item: Any) -> str:
    if isinstance(item, bytes):
        return f'"{item.decode(errors="backslashreplace")}"'
    if isinstance(item, np.floating):
        item = np.float32(item) if isinstance(item, np.float16) else item
        # The fewest of these digits that tell the number from its neighbours.
        short, long = (15, 17) if isinstance(item, np.float64) else (6, 9)
        return (
            f"{item:.{short}g}" if type(item)(f"{item:.{short}g}") == item else f"{item:.{long}g}"
        )
    return str(int(item)) if isinstance(item, np.bool_) else str(item)


def array_text(array: Any, edge: int, depth: int = 0) -> str:
    if np.ndim(array) == 0:
        return element_text(array)
    is_cut = 0 <= 2 * edge < len(array)
    rows = [*array[:edge], ..., *array[len(array) - edge :]] if is_cut else array
    texts = ("..." if row is ... else array_text(row, edge, depth + 1) for row in rows)
    gap = " " if array.ndim == 1 else "\n" * (array.ndim - 1) + " " * (depth + 1)
    return f"[{gap.join(texts)}]"


class Shown(str):
    """It has no quotes inside a list."""

    def __repr__(self) -> str:
        return str(self)


def print(
    *inputs: Any,
    output_stream: Any = None,
    summarize: int = 3,
    sep: str = " ",
    end: str = "\n",
    name: str | None = None,
) -> None:
    """Print each time that the op runs, by default to standard error."""
    if output_stream is not None and not hasattr(output_stream, "write"):
        raise ValueError("output_stream is an open text file, such as sys.stdout")
    leaves: list[Any] = []
    structure = take_apart(inputs, leaves)
    tensors = [x for x in leaves if isinstance(x, Dense | Composite)]
    layouts = [take_apart(x, [], opens_composites=True) for x in tensors]
    parts: list[Any] = []
    take_apart(tensors, parts, opens_composites=True)
    is_tensor = [isinstance(x, Dense | Composite) for x in leaves]
    # As in TensorFlow, a string tensor has quotes unless it is all that is printed.
    only = inputs[0] if len(inputs) == 1 else None
    is_one_string = isinstance(only, Dense) and only.dtype is string and only.ndim == 0

    def host(values: list[Tensor]) -> list[Tensor]:
        remaining = iter(values)
        wholes = (put_together(layout, remaining) for layout in layouts)
        texts = (
            Shown(array_text(x.numpy(), summarize) if isinstance(x, Dense) else x) for x in wholes
        )
        items = put_together(
            structure,
            (next(texts) if is_one else x for x, is_one in zip(leaves, is_tensor, strict=True)),
        )
        stream = output_stream or sys.stderr
        text = sep.join(map(str, items))
        stream.write((text[1:-1] if is_one_string else text) + end)
        stream.flush()
        return []

    call_host("print", host, parts, [])


def timestamp(name: str | None = None) -> Tensor:
    """Give the seconds since the Unix epoch, as `float64`."""
    return record(primitive("timestamp"))


def check(name: str, message: str | None, *operands: Tensor) -> None:
    """Eagerly the message is compiled only once it is needed, since it may change at each step."""
    if message and not STATE.context.trace:
        with contextlib.suppress(RunError):
            record_all(primitive(name), *operands)
            return
    record_all(primitive(name, message=message), *operands)


def Assert(
    condition: Any, data: Any, summarize: int | None = None, name: str | None = None
) -> None:
    """Fail unless a condition holds. The error shows the data."""
    if summarize is not None:
        raise ValueError("Piton shows the start of each tensor; leave summarize out")
    items = data if isinstance(data, list | tuple) else [data]
    message = " ".join(item for item in items if isinstance(item, str)) or None
    shown = [to_tensor(item) for item in items if not isinstance(item, str)]
    check("assert", message, to_tensor(condition), *shown)

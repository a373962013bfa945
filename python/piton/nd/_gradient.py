"""The gradient of one node, which the compiler works out from an `nd.tape` round that node alone.

The node is computed again on the tape. Where that is in the same program as the node itself, the
compiler merges the two.
"""

from collections.abc import Hashable, Sequence

from .. import _native
from .._conversions import Error
from .._places import Place
from . import _dtypes as dtypes
from ._messages import at_users_lines
from ._operators import Callback, Operator
from ._regular import RELU
from ._types import TensorType, tensor_type
from ._variants import remember
from ._writer import Site, Value, Writer

TOTAL = tensor_type(dtypes.float64, ())


def real_parts(out: Writer, x: Value) -> list[Value]:
    if not x.type.dtype.is_complex:
        return [x]
    part = tensor_type(x.type.dtype.real_dtype, x.type.sizes)
    return [out.op(name, [x], [part])[0] for name in ("real", "imag")]


def from_parts(out: Writer, parts: list[Value], type: TensorType) -> Value:
    return out.op("complex", parts, [type])[0] if len(parts) == 2 else parts[0]


def weighted_sum(out: Writer, pairs: Sequence[tuple[Value, Value]]) -> Value:
    """A tape has one real target. The gradient of this one gives each result its seed."""
    terms = []
    for result, seed in pairs:
        for x, weight in zip(real_parts(out, result), real_parts(out, seed), strict=True):
            product = out.op("multiply", [x, weight], [x.type])
            total = out.op("reduce_sum", product, [tensor_type(x.type.dtype, ())])
            terms += out.op("cast", total, [TOTAL])
    return out.op("add_n", terms, [TOTAL])[0]


class Gradient(Operator):
    """It takes a node's operands and a seed for each result in `seeded`, and gives the gradient of
    each operand in `wanted`."""

    def __init__(
        self,
        forward: Operator,
        results: Sequence[TensorType],
        seeded: Sequence[int],
        wanted: Sequence[int],
    ) -> None:
        self.forward, self.results, self.seeded, self.wanted = forward, results, seeded, wanted

    def write_tape(self, out: Writer, operands: Sequence[Value]) -> list[list[Value]]:
        """Give the real parts of each gradient. The last op that it writes is the `nd.gradient`."""
        given, seeds = list(operands[: -len(self.seeded)]), operands[-len(self.seeded) :]
        types = list(self.results)
        for position, seed in zip(self.seeded, seeds, strict=True):
            types[position] = seed.type
        sources = [
            [
                out.op("distinct", [part], [part.type])[0]
                for part in real_parts(out, given[position])
            ]
            for position in self.wanted
        ]
        watched = [part for parts in sources for part in parts]
        is_plain = len(seeds) == 1 and seeds[0].type.dtype.is_floating

        def body(_: list[Value]) -> list[Value]:
            out.op("watch", watched, [])
            for position, parts in zip(self.wanted, sources, strict=True):
                given[position] = from_parts(out, parts, given[position].type)
            was_repeating, out.is_repeating = out.is_repeating, True
            results = self.forward.write(out, given, types)
            out.is_repeating = was_repeating
            targets = [out.converted(results[at], types[at]) for at in self.seeded]
            return (
                targets if is_plain else [weighted_sum(out, list(zip(targets, seeds, strict=True)))]
            )

        target = seeds[0].type if is_plain else TOTAL
        tape = out.op("tape", [], ["!nd.tape", target], regions=[out.block([], body)])
        attributes = f'output_gradient = {str(is_plain).lower()}, unconnected_gradients = "zero"'
        all_operands = [*tape, *watched, *(seeds if is_plain else [])]
        found = iter(out.op("gradient", all_operands, [one.type for one in watched], attributes))
        return [[next(found) for _ in parts] for parts in sources]

    def write(
        self, out: Writer, operands: Sequence[Value], types: Sequence[TensorType]
    ) -> list[Value]:
        pairs = zip(self.write_tape(out, operands), self.wanted, strict=True)
        return [from_parts(out, parts, operands[position].type) for parts, position in pairs]

    def find_connected(self, operands: Sequence[TensorType], place: Place) -> list[int]:
        """Ask the compiler on which of the wanted operands the seeded results depend."""
        out = Writer()
        out.sites.append(Site(0, None))
        out.site = out.depth = 1
        parameters = [out.new_value(type) for type in operands]
        gradients = self.write_tape(out, parameters)
        try:
            lines = iter(
                _native.infer_results(out.module("query", parameters, []).encode()).split("\n")
            )
        except Error as error:
            raise ValueError(at_users_lines(str(error), out.sites, [place])) from None
        answers = [{next(lines) for _ in parts} for parts in gradients]
        return [at for at, answer in zip(self.wanted, answers, strict=True) if answer != {"none"}]


KNOWN: dict[Hashable, Gradient] = {}


def gradient_of(
    forward: Operator,
    operands: Sequence[TensorType],
    results: Sequence[TensorType],
    seeded: tuple[int, ...],
    wanted: tuple[int, ...],
    place: Place,
) -> Gradient:
    """It wants only those operands that are connected, which may be none."""
    key = forward, seeded, wanted, *[type.outline for type in operands]
    if known := KNOWN.get(key):
        return known
    if isinstance(forward, Callback):
        if forward.name == "py_function":
            raise ValueError(
                "inside a function, py_function has no gradient; call the Python function "
                "directly, or put stop_gradient round the result"
            )
        return Gradient(forward, results, seeded, ())
    open_results = [tensor_type(type.dtype, (None,) * len(type.sizes)) for type in results]
    seeds = [results[position] for position in seeded]
    every = Gradient(forward, results, seeded, wanted)
    # In TensorFlow the second derivative of relu is 0, where that of other kinks is None.
    is_relu = isinstance(forward, Gradient) and forward.forward is RELU
    connected = wanted if is_relu else every.find_connected([*operands, *seeds], place)
    return remember(KNOWN, key, Gradient(forward, open_results, seeded, connected))

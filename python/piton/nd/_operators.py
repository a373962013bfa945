"""What a node does. An operator writes its own MLIR, for whichever sizes its operands have."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from operator import index
from typing import Any, NoReturn

from .._mlir import quoted, spelled
from ._dtypes import DType
from ._graph import Region
from ._types import TensorType, tensor_type
from ._writer import Value, Writer


class Operator:
    # Whether it must run even if nothing uses its results.
    has_effect = False

    def write(
        self, out: Writer, operands: Sequence[Value], types: Sequence[TensorType]
    ) -> list[Value]:
        """The results may have more or fewer static sizes than `types`."""
        raise NotImplementedError


class Primitive(Operator):
    """One `nd` op. `dtypes` are its results' where the operands do not decide them."""

    def __init__(self, name: str, attributes: str, dtypes: tuple[DType, ...]) -> None:
        self.name, self.attributes, self.dtypes = name, attributes, dtypes
        self.has_effect = name.startswith("assert") or name in ("timestamp", "group")

    def write(
        self, out: Writer, operands: Sequence[Value], types: Sequence[TensorType]
    ) -> list[Value]:
        if self.has_effect and out.is_repeating:
            refuse_repeat(self.name)
        return out.op(self.name, operands, types, self.attributes)


def attribute_text(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, str):
        return quoted(value)
    if isinstance(value, float):
        return f"{spelled(value, 'f32')} : f32"
    if isinstance(value, tuple):
        return f"array<i64{': ' if value else ''}{', '.join(map(attribute_text, value))}>"
    if not -(2**63) <= index(value) < 2**63:
        raise ValueError(f"{value} does not fit int64")
    return str(index(value))


@lru_cache(4096, typed=True)
def primitive(name: str, *dtypes: DType, **attributes: Any) -> Primitive:
    """Equal ops are one object. An attribute that is `None` is left out."""
    given = (f"{key} = {attribute_text(one)}" for key, one in attributes.items() if one is not None)
    return Primitive(name, ", ".join(given), dtypes)


IDENTITY = primitive("identity")
STOP_GRADIENT = primitive("stop_gradient")


def refuse_repeat(name: str) -> NoReturn:
    raise ValueError(
        f"this gradient passes through a branch or a loop that uses the result of {name}, which "
        "would have to run a second time; call it ahead of the branch or the loop"
    )


class Callback(Operator):
    has_effect = True

    def __init__(self, name: str, function: Callable[..., Any]) -> None:
        self.name, self.function = name, function

    def write(
        self, out: Writer, operands: Sequence[Value], types: Sequence[TensorType]
    ) -> list[Value]:
        if out.is_repeating:
            refuse_repeat(self.name)
        registered = f"{self.name}.{len(out.callbacks)}"
        out.callbacks[registered] = self.function
        return out.op("numpy_function", operands, types, f'callback = "{registered}"')


# Those below have regions. Their last operands are the inputs of their regions.


class Cond(Operator):
    """Its first operand chooses one of its two regions."""

    def __init__(self, first: Region, second: Region) -> None:
        self.first, self.second = first, second
        self.has_effect = first.has_effect() or second.has_effect()

    def write(
        self, out: Writer, operands: Sequence[Value], types: Sequence[TensorType]
    ) -> list[Value]:
        split = 1 + len(self.first.inputs)
        regions = [
            out.block([], lambda _: out.region(self.first, [], operands[1:split])),
            out.block([], lambda _: out.region(self.second, [], operands[split:])),
        ]
        own = [self.first.types[output] for output in self.first.outputs]
        return out.op("cond", operands[:1], own, regions=regions)


class While(Operator):
    """It runs its region for as long as the first value that it carries is true."""

    def __init__(self, body: Region) -> None:
        self.body = body
        self.has_effect = body.has_effect()

    def write(
        self, out: Writer, operands: Sequence[Value], types: Sequence[TensorType]
    ) -> list[Value]:
        own = [self.body.types[parameter] for parameter in self.body.parameters]
        firsts = [out.converted(*pair) for pair in zip(operands, own, strict=False)]
        regions = [
            out.block(own, lambda carried: carried[:1]),
            out.block(own, lambda carried: out.region(self.body, carried, operands[len(own) :])),
        ]
        return out.op("while_loop", firsts, own, regions=regions)


class Scan(Operator):
    """It takes `sequences` operands, and then the first accumulators. Without any it only maps."""

    def __init__(self, body: Region, sequences: int, is_reversed: bool) -> None:
        self.body, self.sequences, self.is_reversed = body, sequences, is_reversed
        self.has_effect = body.has_effect()

    def write(
        self, out: Writer, operands: Sequence[Value], types: Sequence[TensorType]
    ) -> list[Value]:
        body = self.body
        own = [body.types[parameter] for parameter in body.parameters]
        carried, rows = own[: -self.sequences], own[-self.sequences :]
        whole = [tensor_type(row.dtype, (None, *row.sizes)) for row in rows]
        given = [out.converted(*pair) for pair in zip(operands, whole + carried, strict=False)]
        region = out.block(own, lambda values: out.region(body, values, operands[len(own) :]))
        if not carried:
            return out.op("map_fn", given, types, regions=[region])
        attributes = f"num_elems = {self.sequences}, reverse = {attribute_text(self.is_reversed)}"
        return out.op("scan", given, types, attributes, [region])

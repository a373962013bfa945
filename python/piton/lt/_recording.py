"""How the API names `lt` ops. Their rules are the compiler's, so nothing here checks one."""

import enum
from collections.abc import Sequence
from typing import Any

from .._mlir import INFINITIES
from .._places import fail, here
from ._ir import Op, Value, builder
from ._scalars import (
    BOOL,
    FLOAT,
    INT,
    Int,
    Number,
    Scalar,
    cast,
    convert,
    kind_of,
    refuse,
    to_int,
    truth,
)

# A name, and then its numbers or keywords.
Clause = tuple[Any, ...]
Mask = Int | Sequence[Int]


class Keyword(enum.Enum):
    """The value of each is a keyword of a clause."""


class Register(Keyword):
    CURRENT = "current"


def integer(value: Any) -> int | Scalar:
    if kind_of(value) not in (BOOL, INT):
        refuse(value, "an integer")
    return convert(value, INT) if type(value) is Scalar else int(value)


def spell(clause: Clause, operands: list[Value]) -> str:
    name, *arguments = clause
    texts = []
    for argument in arguments:
        if type(argument) is not int:
            argument = argument.value if isinstance(argument, Keyword) else integer(argument)
        if type(argument) is Scalar:
            operands.append(
                cast("index_cast", argument, "i64") if name == "mask_bits" else argument
            )
            argument = "{}"
        elif name == "mask_bits" and -(2**63) <= argument < 2**64:
            argument = hex(argument % 2**64)
        elif type(argument) is int and not -(2**63) <= argument < 2**63:
            fail(f"{argument} does not fit 64 bits")
        texts.append(str(argument))
    return f" {name}({', '.join(texts)})"


def record(
    name: str,
    operands: Sequence[Any],
    *clauses: Clause,
    result: Value | None = None,
    written: Value | None = None,
    head: str = "",
    tail: str = "",
) -> None:
    """`written` is a tensor that the op may write, if that may be one in global memory."""
    for operand in operands:
        if not isinstance(operand, Value):
            refuse(operand, "a tensor")
    every = list(operands)
    text = f"lt.{name}{head} {', '.join(['{}'] * len(operands))}".rstrip()
    text += "".join([spell(clause, every) for clause in clauses]) + tail
    results = () if result is None else (result,)
    if sides := [", ".join([one.type for one in side]) for side in (operands, results) if side]:
        text += " : " + " -> ".join(sides)
    builder().add(Op(text, every, results, here(), True, written=written))


def record_int(name: str, operands: Sequence[Any], *clauses: Clause) -> Scalar:
    record(name, operands, *clauses, result=(result := Scalar(INT)))
    return result


def to_element(number: Number, element: str) -> Scalar:
    """The scalar that goes with tensors of this type. It rounds or wraps as a C cast does."""
    kind = kind_of(number) or refuse(number)
    wanted = element.removeprefix("u")
    if not isinstance(number, Scalar):
        return constant_element(float(number) if kind == FLOAT else int(number), element)
    if wanted == BOOL:
        return truth(number)
    if wanted in INFINITIES and kind == FLOAT:
        return cast("truncf", number, wanted)
    if wanted in INFINITIES:
        return cast("sitofp", cast("index_cast", convert(number, INT), "i64"), wanted)
    return cast("index_cast", to_int(number), wanted)


def constant_element(number: float, element: str) -> Scalar:
    wanted = element.removeprefix("u")
    if wanted in INFINITIES or wanted == BOOL:
        return builder().constant(Scalar(wanted), float(number))
    half = 2 ** (int(wanted[1:]) - 1)
    if not -half <= number < 2 * half or number != int(number):
        fail(f"{number} does not fit an element of type {element}")
    return builder().constant(Scalar(wanted), (int(number) + half) % (2 * half) - half)


def from_element(loaded: Scalar, element: str) -> Scalar:
    if element == BOOL:
        return loaded
    if element in INFINITIES:
        return cast("extf", loaded, FLOAT)
    return cast("index_castui" if element[0] == "u" else "index_cast", loaded, INT)


def mask_clause(mask: Any, is_set_mask: bool = True) -> Clause:
    if not is_set_mask:
        return "mask", Register.CURRENT
    if kind_of(mask):
        return "mask", mask
    if not hasattr(mask, "__len__") or len(mask) != 2:
        refuse(mask, "a number of lanes, or a list of two words of bits")
    return "mask_bits", *mask


def lanes(
    count: Int | None,
    mask: Mask | None,
    repeat_times: Int | None,
    strides: Sequence[Any] | None,
    is_set_mask: bool = True,
) -> tuple[Clause, ...]:
    """A count; or a mask, repeats and strides. A count may stand in the place of the mask."""
    if type(repeat_times) is bool and strides is None:
        is_set_mask, repeat_times = repeat_times, None
    if repeat_times is None and strides is None and (count is None) != (mask is None):
        given = mask if count is None else count
        return (("count", given if is_set_mask else Register.CURRENT),)
    if count is not None or mask is None or repeat_times is None or strides is None:
        fail("this op takes a count, or else a mask, its repeats and its strides")
    return mask_clause(mask, is_set_mask), ("repeat", repeat_times), ("strides", *strides)


def given(*strides: Any) -> tuple[Any, ...] | None:
    """Strides that are parameters of their own, or None if any is left out."""
    return None if any(stride is None for stride in strides) else strides

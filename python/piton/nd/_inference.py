"""Asks the compiler what an op gives."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from .. import _native
from .._conversions import Error
from ._messages import as_recording_error
from ._operators import Primitive
from ._tensor import Known, from_known
from ._types import TensorType, parse_type, tensor_type
from ._writer import Value, Writer

# An operand is its type, or its type and what is known of its elements.
Description = str | tuple[TensorType, Known]


def write_operand(out: Writer, description: Description, parameters: list[Value]) -> Value:
    if isinstance(description, str):
        parameters.append(out.new_value(description))
        return parameters[-1]
    type, known = description
    if None not in known:
        return out.constant(from_known(type, known))
    elements = [out.new_value(type.dtype.element) for _ in known]
    for element, number in zip(elements, known, strict=True):
        if number is None:
            parameters.append(element)
        else:
            out.lines.append(f"{element.name} = arith.constant {number} : {element.type}")
    made = out.new_value(type)
    names = ", ".join(element.name for element in elements)
    out.lines.append(f"{made.name} = tensor.from_elements {names} : {type}")
    return made


def parse_result(line: str) -> tuple[Any, Known | None]:
    text, _, elements = line.partition(" = ")
    known = tuple(None if one == "?" else int(one) for one in elements.split())
    is_useful = any(number is not None for number in known)
    return parse_type(text) if text.startswith("tensor") else text, known if is_useful else None


@lru_cache(4096)
def infer(operator: Primitive, *operands: Description) -> Sequence[tuple[Any, Known | None]]:
    """Give each result's type, and what is known of its elements."""
    out = Writer(has_locations=False)
    parameters: list[Value] = []
    values = [write_operand(out, operand, parameters) for operand in operands]
    operator.write(out, values, [tensor_type(dtype, ()) for dtype in operator.dtypes])
    try:
        answer = _native.infer_results(out.module("query", parameters, []).encode())
    except Error as error:
        raise as_recording_error(str(error)) from None
    return [parse_result(line) for line in answer.splitlines()]

"""Launches a `piton.lt` kernel on tensors, as an `nd.launch`."""

import dis
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from .._operand import ArrayOf
from .._places import caller
from . import _dtypes as dtypes
from ._convert import to_tensor
from ._math import cast
from ._operators import Operator
from ._recording import add
from ._tensor import Dense, Tensor
from ._types import TensorType
from ._variables import UPDATES, Variable
from ._writer import Value, Writer

SCALAR_TYPES = {"i1": dtypes.bool, "index": dtypes.int64, "f64": dtypes.float64}


class Launch(Operator):
    def __init__(self, program: Any, options: Any, blocks: int) -> None:
        self.program, self.options, self.blocks = program, options, blocks
        # One that writes nothing is there for its assertions or its printing.
        self.has_effect = not program.outputs

    def write(
        self, out: Writer, operands: Sequence[Value], types: Sequence[TensorType]
    ) -> list[Value]:
        symbol, _ = out.kernels.setdefault(
            self.program, (f"kernel{len(out.kernels)}", self.options)
        )
        return out.op("launch", operands, types, f"kernel = @{symbol}, blocks = {self.blocks}")


launch_of = lru_cache(256)(Launch)


def stand_in(argument: Any) -> Any:
    """A tensor of rank 0 is a number to the kernel. A variable is always an array."""
    if not isinstance(argument, Dense):
        return argument
    dtype = argument.dtype
    if (
        argument.ndim
        or isinstance(argument, Variable)
        or dtype.is_complex
        or dtype is dtypes.string
    ):
        return ArrayOf(dtype.name)
    return False if dtype.is_bool else 0.0 if dtype.is_floating else 0


def is_result_dropped() -> bool:
    """Whether the user's call is a statement of its own."""
    for code, instruction in caller():
        following = (opcode for opcode in code.co_code[instruction + 2 :: 2] if opcode != 0)
        return dis.opname[next(following)] == "POP_TOP"
    return False


def launch(kernel: Any, blocks: int, args: tuple[Any, ...]) -> Any:
    """A variable that it writes is assigned. For each tensor that it writes, give a new one."""
    traced = kernel._traced(tuple(map(stand_in, args)))
    program = traced.program
    given = [args[position] for position in traced.positions]
    names, outputs = list(program.parameters), program.outputs
    for position in outputs:
        if not isinstance(given[position], Dense):
            raise TypeError(
                f"the kernel writes '{names[position]}', and has tensors among its arguments; pass "
                "a tensor or a Variable there too"
            )
        if isinstance(given[position], Tensor) and is_result_dropped():
            raise TypeError(
                f"the kernel writes '{names[position]}', but a tensor never changes; use the one "
                "that the call returns, or pass a Variable"
            )
    with UPDATES.lock:
        operands = []
        for value, parameter in zip(given, program.parameters.values(), strict=True):
            scalar = SCALAR_TYPES.get(parameter.type)
            x = to_tensor(value, scalar)
            operands.append(cast(x, scalar) if scalar else x)
        types = [(operands[position]._type, None) for position in outputs]
        results = add(launch_of(program, kernel._options, blocks), operands, types)
        returned = []
        for position, result in zip(outputs, results, strict=True):
            if isinstance(given[position], Variable):
                given[position].assign(result)
            else:
                returned.append(result)
    return tuple(returned) if len(returned) > 1 else next(iter(returned), None)

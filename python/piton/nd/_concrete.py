"""A `function` that has been traced for one kind of arguments."""

from collections.abc import Callable, Sequence
from typing import Any

from .. import _flow, _native
from .._conversions import Error
from ._backend import LITERALS, TensorBackend
from ._convert import to_tensor
from ._literals import Array
from ._messages import at_users_lines
from ._nest import Structure, put_together, take_apart
from ._programs import Fault, Program, is_constant, result_for
from ._recording import STATE, new_context, replay
from ._tensor import Dense, Tensor
from ._trace import Trace
from ._types import TensorType
from ._variables import UPDATES
from .errors import OpError, TraceError


def returned_leaf(leaf: Any) -> Tensor | None:
    if leaf is not None and not isinstance(leaf, (Dense, *LITERALS)):
        raise TypeError(
            "a function returns tensors, numbers, strings and None, also in lists, tuples and "
            f"dicts, and not a {type(leaf).__name__}"
        )
    return None if leaf is None else to_tensor(leaf)


class Concrete:
    """Its program takes the arguments' tensors, the variables, and the tensors that it captured.

    It gives the results, and then the new contents of each variable that is assigned.
    """

    callback_types: Sequence[Sequence[TensorType]]

    def __init__(
        self,
        name: str,
        call: Callable[[list[Tensor]], Any],
        types: Sequence[TensorType],
        first_values: Sequence[Tensor | None],
        earlier: "Concrete | None" = None,
    ) -> None:
        """`call` runs the Python code on tensors of these types."""
        self.name = name
        trace = Trace(earlier.callback_types if earlier else ())
        self.body = body = trace.body
        arguments = [trace.add_parameter(*pair) for pair in zip(types, first_values, strict=True)]
        with new_context(trace) as context:
            backend = TensorBackend(context)
            backend.enter(body)
            try:
                self.finish(trace, _flow.trace(backend, call, arguments)[0])
            except Error as error:
                if isinstance(error, OpError):
                    raise
                raise TraceError(*error.args).with_traceback(error.__traceback__) from None
            finally:
                body.is_open = False
        self.variables = trace.variables
        self.has_made_variables, self.callback_types = (
            trace.has_made_variables,
            trace.callback_types,
        )
        self.answers = trace.answers
        captured = {index: x for index, x in body.inputs.items() if not is_constant(x)}
        self.parameters = [*body.parameters, *captured]
        self.captured = [x._array for x in captured.values()]
        self.output_types = [body.types[index] for index in body.outputs]
        self.program: Program | None = None

    def finish(self, trace: Trace, returned: Any) -> None:
        leaves: list[Any] = []
        self.structure: Structure = take_apart(returned, leaves, opens_composites=True)
        results = [returned_leaf(leaf) for leaf in leaves]
        self.is_none = [x is None for x in results]
        self.assigned = trace.assigned_variables()
        contents = [trace.slot_of(variable).contents for variable in self.assigned]
        outputs = [*(x for x in results if x is not None), *contents]
        self.body.outputs = [self.body.index_of(x) for x in outputs]

    def write(self, has_locations: bool) -> Program:
        body = self.body
        # A name in the text would keep equal functions from sharing their code.
        name = "main" if has_locations else self.name
        return Program(body, self.parameters, body.outputs, body.types, name, has_locations)

    def generate(self, names: Sequence[str], as_ascendc: bool) -> str:
        """`names` are those of its first parameters."""
        body = self.body
        program = Program(body, self.parameters, body.outputs, body.types, self.name, True, names)
        try:
            return _native.generate(program.text.encode(), as_ascendc, 0, 0)
        except Error as error:
            raise Error(at_users_lines(str(error), program.sites, body.places)) from None

    def forget_answers(self) -> None:
        for answer in self.answers:
            answer.clear()

    def __call__(self, arguments: Sequence[Tensor]) -> Any:
        if STATE.context.tapes:
            results = self.record(arguments)
        elif self.assigned:
            with UPDATES.lock:
                results = self.run(arguments)
                for variable in reversed(self.assigned):
                    variable._contents = results.pop()
        else:
            results = self.run(arguments)
        if self.structure is None:
            return results[0] if results else None
        remaining = iter(results)
        return put_together(
            self.structure, (None if no else next(remaining) for no in self.is_none)
        )

    def run(self, arguments: Sequence[Tensor]) -> list[Tensor]:
        program = self.program
        if program is None:
            program = self.program = self.write(has_locations=True)
        arrays: list[Array] = [x._look() for x in arguments]
        for variable in self.variables:
            arrays.append(variable._contents._look())
        try:
            results = program.run((*arrays, *self.captured), self.body)
        except Fault as fault:
            raise fault.for_user() from None
        return list(map(result_for, self.output_types, results))

    def record(self, arguments: Sequence[Tensor]) -> list[Tensor]:
        """A tape must see each op, so they are recorded as if they were eager."""
        with UPDATES.lock:
            given = [*arguments, *(variable._read() for variable in self.variables)]
            values = dict(zip(self.body.parameters, given, strict=True))
            results = replay(self.body, values, self.body.outputs, with_effects=True)
            for variable in reversed(self.assigned):
                variable._store(results.pop())
        return results

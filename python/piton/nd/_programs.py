"""Compiles a graph, and runs it on arrays."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from .. import _native
from .._conversions import Error
from .._module import is_main_thread
from ._graph import Graph
from ._literals import Array
from ._messages import at_users_lines, blamed_position
from ._tensor import Tensor, computed
from ._types import TensorType, tensor_type
from ._writer import Writer
from .errors import RunError


class Fault(Exception):
    """Compiling or running has failed, at the node with this position if that is known."""

    def __init__(self, message: str, position: int | None) -> None:
        super().__init__(message)
        self.position = position

    def for_user(self) -> RunError:
        return RunError(*self.args)


@lru_cache(256)
def compiled(
    text: str, callbacks: tuple[str, ...], is_plain: bool, checks: bool, threads: int, flags: Any
) -> _native.Module:
    module = _native.Module(text.encode(), "<graph>", is_plain, checks, threads, flags)
    for name in callbacks:
        module.expect_callback(name)
    return module


def is_constant(x: Tensor) -> bool:
    """Whether the program should hold it, and not take it as an argument."""
    return x._known is not None and x._owner is None


class Program:
    """It takes the graph's values `parameters`. All other inputs are constants in it."""

    def __init__(
        self,
        graph: Graph,
        parameters: Sequence[int],
        outputs: Sequence[int],
        types: Sequence[TensorType],
        name: str = "main",
        has_locations: bool = True,
        parameter_names: Sequence[str] = (),
    ) -> None:
        out = Writer(has_locations)
        given = {index: out.new_value(types[index]) for index in parameters}
        for index, own in zip(parameters, parameter_names, strict=False):
            given[index] = given[index]._replace(name=f"%{own}")
        arguments = list(given.values())
        used = graph.needed_values(outputs, with_effects=True)
        for index, x in graph.inputs.items():
            if index in used and index not in given:
                given[index] = out.constant(x)
        self.text = out.module(name, arguments, out.graph(graph, given, outputs, types))
        self.parameters, self.result_count = parameters, len(outputs)
        self.sites, self.callbacks = out.sites, out.callbacks
        self.kernel_options = [options for _, options in out.kernels.values()]
        self.call: Callable[..., Any] | None = None

    def compile(self) -> Callable[..., Any]:
        """The kernels in a program share its options, so each gets the strictest of them."""
        kernels = self.kernel_options
        self.call = compiled(
            self.text,
            tuple(self.callbacks),
            any(one.is_plain for one in kernels),
            bool(kernels) and (any(one.check for one in kernels) or _native.checks_everything()),
            min((one.threads for one in kernels if one.threads), default=0),
            tuple(dict.fromkeys(flag for one in kernels for flag in one.flags)),
        ).call
        return self.call

    def run(self, arguments: tuple[Array, ...], graph: Graph) -> Sequence[Array]:
        """`graph` is the one of this use, whose lines an error names."""
        try:
            results = (self.call or self.compile())(
                0, arguments, 1, self.callbacks, is_main_thread()
            )
        except Error as error:
            # A callback has raised it.
            if isinstance(error, RunError):
                raise
            message = at_users_lines(str(error), self.sites, graph.places)
            raise Fault(message, blamed_position(str(error), self.sites)) from None
        return (results,) if self.result_count == 1 else results or ()


def result_for(type: TensorType, array: Array) -> Tensor:
    return computed(type if type.is_static else tensor_type(type.dtype, array.shape), array)

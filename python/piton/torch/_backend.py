"""The backend of `torch.compile`."""

# mypy: disable-error-code="import-not-found"

import functools
from collections.abc import Callable, Mapping
from typing import Any, NoReturn

import numpy as np
import torch
from torch._dynamo.backends.common import aot_autograd
from torch._functorch.aot_autograd import make_boxed_func
from torch._prims_common import is_contiguous_or_false
from torch.fx import GraphModule

from .._compile import compile
from .._conversions import Error
from ._decompositions import decompositions
from ._graphs import drop_decided_checks, memory_order
from ._program import program_text
from ._split import Runner, split

OPTIONS = ("opt_level", "threads")


def converter(traced: Any) -> Callable[[Any], Any]:
    """Give what turns a result into a value like the traced one, with the same order in memory."""
    if not isinstance(traced, torch.Tensor):
        return lambda array: array.item()
    dtype, order = traced.dtype, memory_order(traced)
    if is_contiguous_or_false(traced):
        return lambda array: torch.from_numpy(np.asarray(array)).to(dtype)
    return lambda array: torch.empty_permuted(array.shape, order, dtype=dtype).copy_(
        torch.from_numpy(array)
    )


def compile_program(module: GraphModule, traced: list[Any], options: Mapping[str, Any]) -> Runner:
    forward = compile("".join(program_text(module, {})), **options).forward
    converters = [converter(value) for value in traced]

    def run_program(*inputs: Any) -> list[Any]:
        arrays = forward(*inputs)
        arrays = (arrays,) if len(converters) == 1 else arrays or ()
        return [convert(array) for convert, array in zip(converters, arrays, strict=True)]

    return run_program


def refuse_gradients(module: GraphModule, inputs: list[Any]) -> NoReturn:
    raise Error(
        "error: this call needs gradients, and Piton runs PyTorch models only for inference; "
        "make it under torch.no_grad() or torch.inference_mode()"
    )


def backend(
    module: GraphModule, inputs: list[Any], *, options: Mapping[str, Any] | None = None
) -> Any:
    """What `torch.compile` calls for `backend="piton"`.

    `options` may hold the `opt_level` and `threads` of `piton.compile`. Weights are inputs of the
    program, so each call reads them where they lie.
    """
    if unknown := [name for name in options or {} if name not in OPTIONS]:
        raise ValueError(f"Piton's options are {' and '.join(OPTIONS)}, not {unknown[0]!r}")

    def compile_graph(graph: GraphModule, _: list[Any]) -> Any:
        drop_decided_checks(graph.graph)
        host = split(graph, functools.partial(compile_program, options=options or {}))
        return make_boxed_func(host.forward)

    # AOTAutograd makes the graph functional, and itself writes back the inputs that change.
    return aot_autograd(
        fw_compiler=refuse_gradients,
        inference_compiler=compile_graph,
        decompositions=decompositions(),
    )(module, inputs)

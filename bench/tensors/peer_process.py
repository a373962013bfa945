"""Times rows in one peer, in a Python that has it: `-m bench.tensors.peer_process PEER ROW...`.

The last line printed is JSON: the library's version, each row's timing, and each row's error.
"""

# mypy: disable-error-code="import-not-found"
import json
import sys
import time
from collections.abc import Callable
from importlib import import_module
from typing import Any

from ..timing import Timing, median_us, settle
from .catalog import ROWS
from .peers import PEERS
from .row import Array, Row, as_arrays

Call = Callable[[], Any]


def _call_numpy(form: Any, inputs: list[Array]) -> Call:
    return lambda: form(*inputs)


def _call_torch(form: Any, inputs: list[Array]) -> Call:
    import torch

    # A copy has the alignment that PyTorch gives its own tensors.
    tensors = [torch.tensor(x) for x in inputs]
    return lambda: form(*tensors)


def _call_inductor(form: Any, inputs: list[Array]) -> Call:
    import torch
    from torch._inductor.cpu_vec_isa import pick_vec_isa

    if not pick_vec_isa():
        sys.exit("torch.compile cannot build vector code here, so its times would mislead")
    # Rows share functions, and one that is compiled too often falls back to eager mode.
    torch.compiler.reset()
    return _call_torch(torch.compile(form, dynamic=False), inputs)


def _call_xla(form: Any, inputs: list[Array]) -> Call:
    import jax

    # The first compilation in a process also starts the compiler.
    jax.jit(jax.numpy.negative)(1.0)
    compiled, arrays = jax.jit(form), jax.block_until_ready(jax.device_put(inputs))
    return lambda: jax.block_until_ready(compiled(*arrays))


_CALLS = {"numpy": _call_numpy, "torch": _call_torch, "inductor": _call_inductor, "xla": _call_xla}


def _time(row: Row, call: Call) -> Timing:
    start = time.perf_counter()
    outputs = call()
    first = time.perf_counter() - start
    row.check(as_arrays(outputs), row.answers())
    settle()
    return Timing(median_us(call), first * 1e3)


def main(peer: str, *names: str) -> None:
    library = PEERS[peer].library
    forms = import_module(f".with_{library}", __package__)
    timings, errors = {}, {}
    for name in names:
        row = ROWS[name]
        if form := getattr(forms, row.program, None):
            try:
                timings[name] = _time(row, _CALLS[peer](form, row.inputs()))
            except Exception as error:  # A peer's own fault should not cost the other rows.
                errors[name] = f"{type(error).__name__}: {error}"
    print(json.dumps([import_module(library).__version__, timings, errors]))


if __name__ == "__main__":
    main(*sys.argv[1:])

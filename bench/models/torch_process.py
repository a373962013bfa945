"""Exports a model, in a Python that has PyTorch: `-m bench.models.torch_process export FOLDER`.

The folder has the model's name. With `count` for `export`, it writes nothing. The last line printed
is the number of multiply-adds.
"""

# mypy: disable-error-code="import-not-found"
import sys
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.utils.flop_counter import FlopCounterMode
from torch_mlir import fx

from .catalog import MODELS
from .export import Export
from .networks import build


def count_multiply_adds(module: Any, inputs: tuple[Any, ...]) -> int:
    # The counter passes over the CPU's fused attention, but knows the products of the plain one.
    with sdpa_kernel(SDPBackend.MATH), FlopCounterMode(display=False) as counter:
        module(*inputs)
    return int(counter.get_total_flops()) // 2


def write_mlir(module: Any, inputs: tuple[Any, ...], path: Path) -> None:
    # torch-mlir looks for every buffer in the state_dict.
    for layer in module.modules():
        layer._non_persistent_buffers_set.clear()
    program = fx.export_and_import(module, *inputs, output_type="linalg-on-tensors")
    # Its bytecode is of a later MLIR than Piton's, but its text is the same.
    with path.open("w") as file:
        program.operation.print(file=file)


def main(action: str, folder: str) -> None:
    export = Export(Path(folder))
    module, inputs = build(MODELS[export.name])
    count = count_multiply_adds(module, inputs)
    if action == "export":
        export.folder.mkdir(parents=True, exist_ok=True)
        write_mlir(module, inputs, export.mlir)
        torch.onnx.export(module, inputs, export.onnx, verbose=False)
        np.savez(export.inputs, *(x.numpy() for x in inputs))
        export.count.write_text(f"{count}\n")
        np.save(export.answer, module(*inputs).numpy())
    print(count)


if __name__ == "__main__":
    main(*sys.argv[1:])

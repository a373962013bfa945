"""The folder that holds an exported model, and the check of an answer against it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
# Of the largest magnitude in PyTorch's answer.
_TOLERANCE = 2e-4


class ModelError(Exception):
    """A model could not be exported, or a contestant gave a wrong answer or none."""


@dataclass
class Export:
    folder: Path

    def __post_init__(self) -> None:
        self.name = self.folder.name
        self.mlir = self.folder / "model.mlir"
        self.onnx = self.folder / "model.onnx"
        self.inputs = self.folder / "inputs.npz"
        self.answer = self.folder / "want.npy"
        self.count = self.folder / "multiply_adds.txt"

    def exists(self) -> bool:
        """The answer is written last, so an export that was interrupted has none."""
        return self.answer.is_file()

    def load_inputs(self) -> list[Array]:
        with np.load(self.inputs) as arrays:
            return list(arrays.values())

    def check(self, output: Array) -> None:
        answer = np.load(self.answer)
        if (output.shape, output.dtype) != (answer.shape, answer.dtype):
            raise ModelError(f"the output has the shape {output.shape} and type {output.dtype}")
        allowed = _TOLERANCE * np.abs(answer).max()
        if wrong := np.count_nonzero(~(np.abs(output - answer) <= allowed)):
            raise ModelError(f"the output differs from PyTorch's in {wrong} elements")

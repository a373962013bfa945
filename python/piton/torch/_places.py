"""Where in the model an op comes from."""

# mypy: disable-error-code="import-not-found"

import os
import re
from dataclasses import dataclass

import torch
from torch.fx import Node

from .._conversions import Error
from .._mlir import quoted

FRAME = re.compile(r'^ *File "(.+)", line (\d+)', re.MULTILINE)
PYTORCH = os.path.dirname(torch.__file__) + os.sep


@dataclass(frozen=True)
class Place:
    op: str
    file: str
    line: int

    def error(self, message: str) -> Error:
        return Error(f"{self.file}:{self.line}: error: '{self.op}' {message}")

    def location(self) -> str:
        """In MLIR's syntax. The mark makes the compiler's messages use the op's name."""
        return f"{quoted('piton.op:' + self.op)}({quoted(os.fsencode(self.file))}:{self.line}:1)"


def place_of(node: Node) -> Place:
    """The op before it was decomposed, and the innermost line that is not PyTorch's own."""
    frames = FRAME.findall(node.meta.get("stack_trace") or "") or [("<model>", "0")]
    file, line = ([one for one in frames if not one[0].startswith(PYTORCH)] or frames)[-1]
    op = node.meta.get("original_aten") or node.target
    name = str(op) if isinstance(op, torch._ops.OpOverload) else getattr(op, "__name__", str(op))
    return Place(name.removesuffix(".default"), file, int(line))

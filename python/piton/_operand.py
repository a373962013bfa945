"""How `piton.lt` knows a tensor of `piton.nd`, without importing that."""

from dataclasses import dataclass
from typing import Any


class Operand:
    __slots__ = ()

    def _launch_kernel(self, kernel: Any, blocks: int, args: tuple[Any, ...]) -> Any:
        """Record the launch of a kernel that has this among its arguments."""
        raise NotImplementedError


@dataclass(frozen=True)
class ArrayOf:
    """Stands for a tensor while its kernel is traced."""

    dtype: str

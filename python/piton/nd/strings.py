"""TensorFlow's `strings`."""

from typing import Any

from ._convert import to_int
from ._families import unary
from ._missing import refuse_missing
from ._operators import primitive

__all__ = ["as_string"]
__getattr__ = refuse_missing(__name__)


def as_string(
    input: Any,
    precision: int = -1,
    scientific: bool = False,
    shortest: bool = False,
    width: int = -1,
    fill: str = "",
    name: str | None = None,
) -> Any:
    """Format each element, as C's `printf` does."""
    operator = primitive(
        "as_string",
        precision=to_int(precision),
        scientific=bool(scientific),
        shortest=bool(shortest),
        width=to_int(width),
        fill=fill,
    )
    return unary(operator, input)

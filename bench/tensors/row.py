"""A row of the race: a program of programs/, with sizes, an element type and inputs.

In a program's `tensor<...>` and `dense<...>`, `T` stands for the element type, and any other
capital for a size. Sizes may be multiplied, as in `tensor<Bx4*HxT>`.
"""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import with_numpy

Array = NDArray[Any]
Sizes = Mapping[str, int]
Draw = Callable[[np.random.Generator, tuple[int, ...], Sizes], Array]

_DTYPES = {"f16": np.float16, "f32": np.float32, "i64": np.int64}
_TOLERANCES = {"f16": 1e-2, "f32": 2e-4}


class RowError(Exception):
    """A contestant gave a wrong answer, or none."""


@dataclass(frozen=True)
class Row:
    program: str
    sizes: Sizes
    # How to draw the arguments that are not standard normal, by their names in the program.
    draws: Mapping[str, Draw] = field(default_factory=dict)
    variant: str = ""
    element: str = "f32"
    # The capitals that are written as `?`.
    unknown: str = ""

    @property
    def name(self) -> str:
        return f"{self.program}.{self.variant}" if self.variant else self.program

    @property
    def peer_name(self) -> str:
        """The peers always know their shapes, so a dynamic row meets their static times."""
        return self.program if self.unknown else self.name

    def shrunk(self) -> "Row":
        return replace(self, sizes={key: min(n, 16 + n % 23) for key, n in self.sizes.items()})

    def source(self) -> str:
        return self._fill(self.unknown)

    def inputs(self) -> list[Array]:
        source, random = self._fill(unknown=""), np.random.default_rng(0)
        types = dict(re.findall(r"(!\w+) = tensor<(.*)>", source))
        arrays = []
        for name, alias in re.findall(r"%(\w+): (!\w+)", source):
            *sizes, element = types[alias].split("x")
            shape, draw = tuple(map(int, sizes)), self.draws.get(name)
            values = draw(random, shape, self.sizes) if draw else random.standard_normal(shape)
            arrays.append(values.astype(_DTYPES[element]))
        return arrays

    def answers(self) -> list[Array]:
        """NumPy's, in f64, so that no contestant's rounding is the standard."""
        wide = [x.astype(np.float64) if x.dtype.kind == "f" else x for x in self.inputs()]
        return as_arrays(getattr(with_numpy, self.program)(*wide))

    def check(self, outputs: Sequence[Array], answers: Sequence[Array]) -> None:
        if [x.shape for x in outputs] != [x.shape for x in answers]:
            raise RowError(f"the outputs have the shapes {[x.shape for x in outputs]}")
        for position, (output, answer) in enumerate(zip(outputs, answers, strict=True)):
            allowed = 0
            if answer.dtype.kind == "f":
                if output.dtype != _DTYPES[self.element]:
                    raise RowError(f"output {position} is of {output.dtype}")
                # A sum that nearly cancels keeps the error of its terms.
                typical = np.sqrt(np.mean(answer**2))
                allowed = _TOLERANCES[self.element] * (np.abs(answer) + typical)
            if wrong := np.count_nonzero(~(np.abs(output - answer) <= allowed)):
                raise RowError(f"output {position} differs from NumPy's in {wrong} elements")

    def _fill(self, unknown: str) -> str:
        def size(product: re.Match[str]) -> str:
            factors = product[0].split("*")
            if set(factors) & set(unknown):
                return "?"
            return str(math.prod(int(f) if f.isdigit() else self.sizes[f] for f in factors))

        def brackets(match: re.Match[str]) -> str:
            return re.sub(r"(\d+\*)?[A-Z](\*[A-Z])*", size, match[0].replace("T", self.element))

        template = Path(__file__).parent / "programs" / f"{self.program}.mlir.in"
        return re.sub(r"(tensor|dense)<.*?>", brackets, template.read_text())


def as_arrays(outputs: Any) -> list[Array]:
    return [np.asarray(x) for x in (outputs if isinstance(outputs, tuple | list) else [outputs])]

"""Time the kernels of --convert-nd-to-lt on the CPU, against the programs that they come from."""

import argparse
import re
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from .page import Figures, Rows, describe_cores, table
from .programs import locate
from .tensors.catalog import ROWS
from .tensors.piton import Piton
from .tensors.row import Row

GROUPS = {
    "element-wise": ["leaky_relu", "bias_gelu", "swiglu", "adam", "bias_gelu.f16"],
    "row-wise": [
        *("softmax", "softmax.dynamic", "softmax.odd", "log_softmax", "logsumexp"),
        *("layer_norm", "rms_norm", "argmax"),
    ],
    "other": ["column_sum", "transpose", "embedding", "max_pool", "unpool", "dense", "attention"],
}


@dataclass
class Generated(Piton):
    """Runs a row's kernels in the place of its program."""

    seconds: float = 0

    def write(self, row: Row, folder: Path) -> list[str]:
        tool, source, *rest = super().write(row, folder)
        kernels = str(folder / "kernels.mlir")
        start = time.perf_counter()
        generator = self.tool.with_name("piton-opt")
        subprocess.run([generator, source, "--convert-nd-to-lt", "-o", kernels], check=True)
        self.seconds = time.perf_counter() - start
        return [tool, kernels, *rest]


def measure(group: str, names: list[str], sides: tuple[Piton, Generated], rounds: int) -> Rows:
    yield [f"{group} (µs)", "tensor program", "kernels", "times as long", "generating (ms)"]
    ratios = []
    for name in names:
        turns = [[side.time(ROWS[name]).median_us for side in sides] for _ in range(rounds)]
        program, kernels = map(min, zip(*turns, strict=True))
        ratios.append(kernels / program)
        figures = [f"{program:,.0f}", f"{kernels:,.0f}", f"{ratios[-1]:.2f}"]
        yield [f"`{name}`", *figures, f"{sides[1].seconds * 1000:,.0f}"]
    if len(ratios) > 1:
        yield ["geometric mean", "", "", f"{statistics.geometric_mean(ratios):.2f}", ""]


def report(arguments: argparse.Namespace, scratch: Path) -> Iterator[str]:
    tool, flags = Path(locate(arguments.tool)), [f"--cpu={arguments.cpu}"] * bool(arguments.cpu)
    sides = Piton(tool, flags, scratch), Generated(tool, flags, scratch)
    yield f"Measured on {describe_cores()}."
    for group, names in GROUPS.items():
        picked = [name for name in names if re.search(arguments.k, name)]
        yield from table(measure(group, picked, sides, arguments.rounds))


def main() -> None:
    parser = argparse.ArgumentParser("bench.generated", description=__doc__)
    add = parser.add_argument
    add("--tool", default="build/bin/piton-run", help="the piton-run to use")
    add("--rounds", type=int, default=3, help="the turns that each side takes")
    add("--cpu", help="the CPU that Piton compiles for")
    scope = parser.add_mutually_exclusive_group().add_argument
    scope("-k", default="", metavar="REGEX", help="only these rows")
    scope("--update", type=Path, metavar="PAGE", help="rewrite the tables of this page")
    arguments = parser.parse_args()
    figures = arguments.update and Figures(arguments.update, "generated")
    if figures and (problem := figures.problem()):
        parser.error(problem)
    with tempfile.TemporaryDirectory() as scratch:
        lines = list(report(arguments, Path(scratch)))
    print(*lines, sep="\n")
    if figures:
        figures.rewrite(lines)


if __name__ == "__main__":
    main()

"""Markdown tables, and the marked part of a page that holds them."""

import os
import platform
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

Rows = Iterator[list[str]]
_END = "<!-- end -->"


@dataclass
class Figures:
    """What stands between `<!-- KIND figures -->` and the next `<!-- end -->`."""

    page: Path
    kind: str

    def problem(self) -> str | None:
        if self.page.is_file() and self._find(self.page.read_text()):
            return None
        return f"{self.page} needs the lines <!-- {self.kind} figures --> and {_END}"

    def rewrite(self, lines: list[str]) -> None:
        text = self.page.read_text()
        if not (old := self._find(text)):
            raise ValueError(self.problem())
        self.page.write_text("\n".join([text[: old.start(1)], *lines, "", text[old.end(1) :]]))

    def _find(self, text: str) -> re.Match[str] | None:
        return re.search(f"(?s)<!-- {self.kind} figures -->(.*?){_END}", text)


def table(rows: Rows) -> Iterator[str]:
    """The first row is the header. A table with no other row is left out."""
    header = next(rows)
    for position, row in enumerate(rows):
        if position == 0:
            yield from ["", _cells(header), _cells(["---"] + ["---:"] * (len(header) - 1))]
        yield _cells(row)


def describe_cores() -> str:
    info = Path("/proc/cpuinfo").read_text()
    model = [*re.findall(r"model name\s*: (.*)", info), platform.machine()][0]
    # A virtual machine's name for its CPU may leave out the generation.
    family = "".join(f" (family {one})" for one in re.findall(r"cpu family\s*: (.*)", info)[:1])
    return f"{len(os.sched_getaffinity(0))} cores of {model}{family}"


def _cells(row: list[str]) -> str:
    return f"| {' | '.join(row)} |"

"""Compiles a benchmark's C, and loads it."""

import ctypes
import subprocess
from pathlib import Path

_FLAGS = ["-xc", "-O3", "-ffp-contract=off", "-mprefer-vector-width=512", "-shared", "-fPIC"]
_WARNINGS = ["-Wall", "-Wextra", "-Werror", "-Wno-psabi"]


def load_c(sources: list[Path], compiler: str, cpu: str, scratch: Path) -> ctypes.CDLL:
    library = scratch / f"{sources[0].stem}.so"
    flags = [*_FLAGS, *_WARNINGS, f"-march={cpu}"]
    subprocess.run([compiler, *flags, *sources, "-o", library, "-lm"], check=True)
    return ctypes.CDLL(str(library))

"""Finds the programs that a benchmark starts."""

import shutil
from pathlib import Path


def locate(program: str) -> Path:
    """Gives a path that works from any folder. Links stay, or a venv's Python would leave it."""
    return Path(shutil.which(program) or program).absolute()

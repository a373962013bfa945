"""Starts the command-line tools that the package carries."""

import os
import signal
import sys
from functools import partial
from pathlib import Path
from typing import NoReturn


def start(name: str) -> NoReturn:
    tool = Path(__file__).parent / "bin" / name
    # Python ignores these, and a program that it starts would too.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(tool, [str(tool), *sys.argv[1:]])


compile = partial(start, "piton-compile")
lsp_server = partial(start, "piton-lsp-server")
opt = partial(start, "piton-opt")
run = partial(start, "piton-run")

"""Runs a command with a terminal as its standard output, and passes on what it prints."""

import contextlib
import os
import subprocess
import sys
import tty

reader, terminal = os.openpty()
tty.setraw(terminal)
with subprocess.Popen(sys.argv[1:], stdout=terminal) as process:
    os.close(terminal)
    # Linux ends a terminal's output with an error.
    with contextlib.suppress(OSError):
        while chunk := os.read(reader, 4096):
            sys.stdout.buffer.write(chunk)
sys.exit(process.returncode)

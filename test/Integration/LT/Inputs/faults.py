"""Runs each function of a file that has a `// FAULT ARGUMENTS: MESSAGE` line, at -O0 and -O2.

The arguments are `index` inputs and flags. The run must end with status 1 and that message, at the
line of the op that follows the comment.
"""

import re
import subprocess
import sys
from pathlib import Path

path = sys.argv[1]
entry, pending, runs, failed = None, [], 0, 0
for number, line in enumerate(Path(path).read_text().splitlines(), 1):
    if function := re.match(r"func\.func @(\w+)", line):
        entry = function[1]
    if fault := re.match(r"\s*// FAULT(.*?): (.+)", line):
        pending.append(fault.groups())
        continue
    for arguments, message in pending:
        flags = [
            word if word[:2] == "--" else f"--input=index={word}" for word in arguments.split()
        ]
        expected = rf"{re.escape(path)}:{number}:\d+: error: .*{re.escape(message)}"
        for level in ("-O0", "-O2"):
            command = ["piton-run", path, f"--entry={entry}", level, *flags]
            done = subprocess.run(command, capture_output=True, text=True, check=False)
            runs += 1
            if done.returncode != 1 or not re.search(expected, done.stderr):
                failed += 1
                print(f"{path}:{number}: expected '{message}' from {' '.join(command)}")
                print(f"but got status {done.returncode} and:\n{done.stderr}")
    pending = []
sys.exit(1 if failed or not runs else 0)

"""Race Piton's tensor programs against NumPy, PyTorch, torch.compile and XLA."""

import argparse
import re
from pathlib import Path

from .catalog import ROWS
from .piton import Piton

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--tool", type=Path, default=Path("build/bin/piton-run"))
parser.add_argument("-k", default="")
parser.add_argument("--dump", type=Path, required=True)
arguments = parser.parse_args()
piton = Piton(arguments.tool.absolute(), [], arguments.dump)
for name, row in ROWS.items():
    if re.search(arguments.k, name):
        piton.dump(row, arguments.dump.absolute() / name)

"""The benchmark's command line."""

import argparse
import re
import shutil
from pathlib import Path

from ..page import Figures
from ..programs import locate
from .catalog import ROWS
from .peers import PEERS


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "bench.tensors", description="Race Piton against NumPy, PyTorch, torch.compile and XLA."
    )
    add = parser.add_argument
    add("--tool", default="build/bin/piton-run", help="the piton-run to use")
    add("--python", default="build/peers/bin/python", help="a Python that has the peers")
    add("-k", default="", metavar="REGEX", help="only these rows, or the tables compile or memory")
    add("--peers", default=",".join(PEERS), metavar="LIST", help="default: %(default)s")
    add("--rounds", type=int, default=3, help="turns for each contestant (default: 3)")
    add("--cpu", help="the CPU that Piton compiles for")
    add("--save", type=Path, metavar="FILE", help="store the times as JSON")
    add("--peers-from", type=Path, metavar="FILE", help="take the peers' times from such a file")
    mode = parser.add_mutually_exclusive_group().add_argument
    mode("--update", type=Path, metavar="PAGE", help="rewrite the tables in PAGE, and the chart")
    mode("--dump", type=Path, metavar="FOLDER", help="write programs, inputs and commands")
    mode("--answers-only", action="store_true", help="check Piton's answers at small sizes")
    arguments = parser.parse_args()

    try:
        picked = [name for name in [*ROWS, "compile", "memory"] if re.search(arguments.k, name)]
    except re.error as error:
        parser.error(f"-k takes a regular expression: {error}")
    arguments.picked, arguments.rows = picked, [ROWS[name] for name in picked if name in ROWS]
    arguments.peers = [peer for peer in arguments.peers.split(",") if peer]
    arguments.runs_peers = bool(arguments.rows and arguments.peers) and not (
        arguments.peers_from or arguments.dump or arguments.answers_only
    )
    if problem := _problem(arguments):
        parser.error(problem)
    arguments.tool, arguments.python = locate(arguments.tool), locate(arguments.python)
    return arguments


def _problem(arguments: argparse.Namespace) -> str | None:
    if not arguments.picked:
        return f"-k matches none of: {', '.join(ROWS)}, compile, memory"
    if not set(arguments.peers) <= set(PEERS):
        return f"--peers takes some of: {', '.join(PEERS)}"
    if arguments.rounds < 1:
        return "--rounds takes 1 or more"
    if not shutil.which(arguments.tool):
        return f"cannot run {arguments.tool}: run 'make build', or give --tool"
    if arguments.runs_peers and not shutil.which(arguments.python):
        return f"cannot run {arguments.python}: run 'make bench-tensors', or give --python"
    if arguments.peers_from and not arguments.peers_from.is_file():
        return f"cannot read {arguments.peers_from}"
    if arguments.save and not arguments.save.parent.is_dir():
        return f"cannot write {arguments.save}"
    if arguments.update and (arguments.k or set(arguments.peers) != set(PEERS)):
        return "--update needs every row and peer, so it does not go with -k or --peers"
    return Figures(arguments.update, "tensor").problem() if arguments.update else None

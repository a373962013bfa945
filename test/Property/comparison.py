"""What the comparisons of generated kernels and of generated tensor programs share."""

import argparse
import os
import shlex
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Failure:
    # Stays the same while a program shrinks.
    kind: str
    detail: str


def tool_path(tool):
    """The runs take place in other folders."""
    return os.path.abspath(tool) if os.sep in tool else tool


def option_parser(description):
    parser = argparse.ArgumentParser(description=description)
    add = parser.add_argument
    add("--tool", type=tool_path, default="piton-run", help="the piton-run to test")
    add("--programs", type=int, default=100, help="how many programs to run")
    add("--seed", type=int, default=0, help="the number of the first program")
    add("--jobs", type=int, default=len(os.sched_getaffinity(0)), help="processes at a time")
    add("--flag", action="append", default=[], help="for piton-run, as in --flag=--cpu=haswell")
    add("--save", type=Path, metavar="DIR", help="shrink failing programs, and write them there")
    add("--print", action="store_true", help="print the programs instead of running them")
    return parser


def save_commands(case, runs):
    """Writes a script that repeats the runs, and says how the case ends."""
    commands = [shlex.join(case.command(run)) for run in runs]
    (case.folder / "run.sh").write_text("\n".join(['cd "$(dirname "$0")" || exit', *commands, ""]))
    failure = case.find_failure()
    return f"saved in {case.folder}: {failure.detail if failure else 'passes'}"

"""The benchmark's command line."""

import argparse
import re
import shutil
from pathlib import Path

from ..page import Figures
from .catalog import MODELS
from .export import Export


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "bench.models", description="Race Piton against ONNX Runtime and OpenVINO on whole models."
    )
    add = parser.add_argument
    add("--tool", default="build/bin/piton-run", help="the piton-run to use")
    add("--python", default="build/engines/bin/python", help="a Python that has the peers")
    add("--cc", default="clang-22", help="the clang that compiles the loop of FMAs")
    add("--cache", type=Path, default="build/models", help="the folder of the exported models")
    add("--counts", type=Path, default="build/model-counts", help="keeps counts that exports lack")
    add("-k", default="", metavar="REGEX", help="only these models")
    add("--rounds", type=int, default=3, help="turns for each contestant (default: 3)")
    add("--cpu", help="the CPU that Piton compiles for; haswell also holds OpenVINO to AVX2")
    mode = parser.add_mutually_exclusive_group().add_argument
    mode("--update", type=Path, metavar="PAGE", help="rewrite the tables in PAGE")
    mode("--answers-only", action="store_true", help="check Piton's answers, and time nothing")
    arguments = parser.parse_args()

    try:
        arguments.names = [name for name in MODELS if re.search(arguments.k, name)]
    except re.error as error:
        parser.error(f"-k takes a regular expression: {error}")
    if problem := _problem(arguments):
        parser.error(problem)
    return arguments


def _problem(arguments: argparse.Namespace) -> str | None:
    if not arguments.names:
        return f"-k matches none of: {', '.join(MODELS)}"
    if arguments.rounds < 1:
        return "--rounds takes 1 or more"
    if not shutil.which(arguments.tool):
        return f"cannot run {arguments.tool}: run 'make build', or give --tool"
    exported = all(Export(arguments.cache / name).exists() for name in arguments.names)
    if not (arguments.answers_only and exported) and not shutil.which(arguments.python):
        return f"cannot run {arguments.python}: run 'make bench-models', or give --python"
    if not arguments.answers_only and not shutil.which(arguments.cc):
        return f"cannot run {arguments.cc}: give --cc"
    if arguments.update and arguments.k:
        return "--update needs every model, so it does not go with -k"
    return Figures(arguments.update, "model").problem() if arguments.update else None

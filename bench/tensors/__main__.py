"""Races Piton's tensor programs against the peers, and prints Markdown tables."""

import sys
import tempfile
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from ..page import Figures, describe_cores, table
from . import chart, tables
from .catalog import BY_PROGRAM, GROUPS
from .options import parse_arguments
from .peers import PEERS, time_peer
from .piton import Piton
from .results import PITON, Results
from .row import Row, RowError


def check_answers(piton: Piton, rows: list[Row], results: Results) -> None:
    for row in rows:
        try:
            piton.run(row.shrunk())
        except RowError as error:
            results.errors[PITON, row.name] = str(error)


def race(piton: Piton, arguments: Namespace, results: Results) -> None:
    """Takes turns, so that a busy spell on the machine costs each contestant one round at most."""
    theirs = list(dict.fromkeys(row.peer_name for row in arguments.rows))
    # A variant is compared with its plain row, picked or not.
    ours = {row.name: row for pick in arguments.rows for row in (BY_PROGRAM[pick.program], pick)}
    for turn in range(1, arguments.rounds + 1):
        for peer in results.peers if arguments.runs_peers else []:
            print(f"round {turn}: {PEERS[peer].title}", file=sys.stderr)
            time_peer(arguments.python, peer, theirs, results)
        for name, row in ours.items():
            try:
                results.add(PITON, name, piton.time(row))
            except RowError as error:
                results.errors[PITON, name] = str(error)


def report(piton: Piton, arguments: Namespace, results: Results) -> Iterator[str]:
    target = f", with Piton's code for `{arguments.cpu}`" if arguments.cpu else ""
    versions = "".join(f"; {name} {version}" for name, version in results.versions.items())
    yield f"Measured on {describe_cores()}{target}{versions}."
    groups = {
        group: [row for row in rows if row.name in arguments.picked]
        for group, rows in GROUPS.items()
    }
    yield from table(tables.summary(groups, results))
    for group, rows in groups.items():
        yield from table(tables.times(group, rows, results))
    if "compile" in arguments.picked:
        yield from table(tables.compile_time(piton))
    if "memory" in arguments.picked:
        yield from table(tables.memory(piton))


def update(page: Path, lines: list[str], results: Results) -> None:
    speeds = {
        group: {row.name: speed for row in rows if (speed := results.speed(row))}
        for group, rows in GROUPS.items()
        if not rows[0].variant
    }
    if sum(map(len, speeds.values())) < len(BY_PROGRAM):
        sys.exit(f"{page} is left as it is, because some rows have no peer's time")
    Figures(page, "tensor").rewrite(lines)
    (page.parent / "images").mkdir(exist_ok=True)
    (page.parent / "images" / "tensors.svg").write_text(chart.draw(speeds))


def measure(piton: Piton, arguments: Namespace, results: Results) -> None:
    if arguments.peers_from:
        results.load_peers(arguments.peers_from)
    race(piton, arguments, results)
    if arguments.save:
        results.save(arguments.save)
    lines = []
    for line in report(piton, arguments, results):
        print(line, flush=True)
        lines.append(line)
    if arguments.update and not results.errors:
        update(arguments.update, lines, results)


def main() -> int:
    arguments = parse_arguments()
    results = Results(arguments.peers)
    flags = [f"--cpu={arguments.cpu}"] if arguments.cpu else []
    with tempfile.TemporaryDirectory() as scratch:
        piton = Piton(arguments.tool, flags, Path(scratch))
        if arguments.dump:
            for row in arguments.rows:
                piton.dump(row, arguments.dump.absolute() / row.name)
        elif arguments.answers_only:
            check_answers(piton, arguments.rows, results)
        else:
            measure(piton, arguments, results)
    for (contestant, name), error in results.errors.items():
        print(f"error: {contestant} on {name}: {error}", file=sys.stderr)
    return 1 if results.errors else 0


if __name__ == "__main__":
    sys.exit(main())

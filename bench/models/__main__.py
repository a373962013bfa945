"""Races Piton against the engines on whole models, and prints Markdown tables."""

import sys
import tempfile
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from ..page import Figures, describe_cores, table
from ..programs import locate
from . import tables
from .catalog import GROUPS
from .export import Export, ModelError
from .options import parse_arguments
from .peak import Peak
from .peers import ENGINES, OPENVINO_LIMITS, Peers
from .piton import Piton
from .results import PITON, Results


def check_answer(piton: Piton, export: Export) -> Results:
    results = Results()
    try:
        piton.run(export)
    except ModelError as error:
        results.fail(PITON, error)
    return results


def race(piton: Piton, peers: Peers, export: Export, results: Results) -> None:
    """Gives one turn to each contestant that has not failed."""
    for who in [*ENGINES, PITON]:
        if who in results.errors:
            continue
        try:
            results.add(who, piton.time(export) if who == PITON else peers.time(who, export))
        except ModelError as error:
            results.fail(who, error)


def describe_run(peers: Peers, peak: Peak) -> str:
    versions = "".join(f"; {ENGINES[name]} {version}" for name, version in peers.versions.items())
    text = f"Measured on {describe_cores()}, with a peak of {2 * peak.best / 1e9:,.0f} GFLOP/s"
    if not peers.cpu:
        return f"{text}{versions}."
    limit = OPENVINO_LIMITS.get(peers.cpu)
    engines = (
        f"OpenVINO is held to {limit}, but ONNX Runtime cannot be held"
        if limit
        else ("The engines use all that the host has")
    )
    return f"{text}{versions}. Piton's code is for `{peers.cpu}`. {engines}."


def report(results: dict[str, Results], peers: Peers, peak: Peak) -> Iterator[str]:
    yield describe_run(peers, peak)
    groups = {
        title: {name: results[name] for name in group if name in results}
        for title, group in GROUPS.items()
    }
    yield from table(tables.summary(groups))
    for title, group in groups.items():
        yield from table(tables.times(title, group, peak.best))


def measure(
    piton: Piton, peers: Peers, exports: list[Export], arguments: Namespace
) -> dict[str, Results]:
    results = {export.name: Results(peers.multiply_adds(export)) for export in exports}
    peak = Peak(arguments.cc, piton.scratch)
    # A model's rounds lie far apart, so that a busy spell on the machine spoils one at most.
    for turn in range(1, arguments.rounds + 1):
        for export in exports:
            print(f"round {turn}: {export.name}", file=sys.stderr)
            peak.measure()
            race(piton, peers, export, results[export.name])
    lines = list(report(results, peers, peak))
    print(*lines, sep="\n", flush=True)
    if arguments.update and not any(one.errors for one in results.values()):
        Figures(arguments.update, "model").rewrite(lines)
    return results


def main() -> int:
    arguments = parse_arguments()
    peers = Peers(locate(arguments.python), arguments.cpu, arguments.counts)
    exports = [Export(arguments.cache.absolute() / name) for name in arguments.names]
    for export in exports:
        if not export.exists():
            peers.export(export)
    flags = [f"--cpu={arguments.cpu}"] if arguments.cpu else []
    with tempfile.TemporaryDirectory() as scratch:
        piton = Piton(locate(arguments.tool), flags, Path(scratch))
        if arguments.answers_only:
            results = {export.name: check_answer(piton, export) for export in exports}
        else:
            results = measure(piton, peers, exports, arguments)
    for name, one in results.items():
        for contestant, error in one.errors.items():
            print(f"error: {contestant} on {name}: {error}", file=sys.stderr)
    return 1 if any(one.errors for one in results.values()) else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except ModelError as error:
        sys.exit(f"error: {error}")

"""The tables that the benchmark prints."""

from collections.abc import Iterable
from dataclasses import replace
from statistics import geometric_mean

from ..page import Rows
from . import long_programs
from .catalog import BY_PROGRAM
from .peers import PEERS
from .piton import Piton
from .results import PITON, Results
from .row import Row


def times(group: str, rows: list[Row], results: Results) -> Rows:
    variants = any(row.variant for row in rows)
    header = [f"{group} (µs)", *(PEERS[peer].title for peer in results.peers), "Piton", "speed"]
    yield header + ["time over the plain row's"] * variants
    for row in rows:
        timings = [results.timing(who, row) for who in [*results.peers, PITON]]
        cells = [f"{timing.median_us:,.0f}" if timing else "–" for timing in timings]
        slowdown = [_ratio(_over_plain(row, results))] * variants
        yield [f"`{row.name}`", *cells, _ratio(results.speed(row)), *slowdown]


def summary(groups: dict[str, list[Row]], results: Results) -> Rows:
    yield [
        "geometric means",
        "speed",
        "rows lost",
        "lowest speed",
        "time over the plain row's",
        "compile time over XLA's",
    ]
    for group, rows in groups.items():
        speeds = {row.name: speed for row in rows if (speed := results.speed(row))}
        if speeds:
            worst = min(speeds, key=speeds.__getitem__)
            yield [
                group,
                _mean(speeds.values()),
                f"{sum(speed < 1 for speed in speeds.values())} of {len(speeds)}",
                f"{speeds[worst]:.2f} (`{worst}`)",
                _mean(_over_plain(row, results) for row in rows),
                _mean(_compile_over_xla(row, results) for row in rows),
            ]


def compile_time(piton: Piton) -> Rows:
    yield ["compile time", "200 ops", "2,000 ops", "times as long"]
    for title, write in [
        ("a chain that fuses", long_programs.fusable_chain),
        ("products, scans, softmaxes and transposes", long_programs.unfusable_mix),
    ]:
        short, long = (piton.compile_ms(write(ops), long_programs.INPUTS) for ops in (200, 2000))
        yield [title, f"{short:,.0f} ms", f"{long:,.0f} ms", f"{long / short:.1f}"]


def memory(piton: Piton) -> Rows:
    yield ["memory", "peak", "inputs and output", "a trivial program", "peak over their sum"]
    trivial = piton.peak_bytes(Row("leaky_relu", dict(R=1, C=1)))
    for row in BY_PROGRAM["layer_norm"], BY_PROGRAM["bias_gelu"]:
        large = replace(row, sizes={**row.sizes, "R": 10 * row.sizes["R"]})
        x, *weights = (array.nbytes for array in large.inputs())
        peak, data = piton.peak_bytes(large), 2 * x + sum(weights)
        sizes = [f"{size / 2**20:.0f} MiB" for size in (peak, data, trivial)]
        title = f"`{row.name}`, {large.sizes['R']:,} × {large.sizes['C']:,}"
        yield [title, *sizes, _ratio(peak / (data + trivial))]


def _over_plain(row: Row, results: Results) -> float | None:
    variant, plain = results.timing(PITON, row), results.timing(PITON, BY_PROGRAM[row.program])
    return variant.median_us / plain.median_us if row.variant and variant and plain else None


def _compile_over_xla(row: Row, results: Results) -> float | None:
    ours, theirs = results.timing(PITON, row), results.timing("xla", row)
    return ours.start_ms / theirs.start_ms if ours and theirs else None


def _mean(ratios: Iterable[float | None]) -> str:
    known = [ratio for ratio in ratios if ratio]
    return _ratio(geometric_mean(known) if known else None)


def _ratio(ratio: float | None) -> str:
    return f"{ratio:.2f}" if ratio else "–"

"""The tables that the benchmark prints."""

from statistics import geometric_mean

from ..page import Rows
from .peers import ENGINES
from .results import PITON, Results

# By the model's name.
Group = dict[str, Results]


def summary(groups: dict[str, Group]) -> Rows:
    yield ["models", "geometric mean of speed", "lowest speed"]
    for title, group in groups.items():
        speeds = {name: speed for name, results in group.items() if (speed := results.speed())}
        if speeds:
            worst = min(speeds, key=speeds.__getitem__)
            mean = geometric_mean(speeds.values())
            yield [title, f"{mean:.2f}", f"{speeds[worst]:.2f} (`{worst}`)"]


def times(title: str, group: Group, peak: float) -> Rows:
    yield [
        f"{title} (ms)",
        *ENGINES.values(),
        "Piton",
        "speed",
        "share of peak",
        "first answer: faster engine",
        "first answer: Piton",
    ]
    for name, results in group.items():
        timings = [results.timings.get(contestant) for contestant in [*ENGINES, PITON]]
        ours, speed = results.timings.get(PITON), results.speed()
        yield [
            f"`{name}`",
            *(f"{one.median_us / 1e3:,.2f}" if one else "–" for one in timings),
            f"{speed:.2f}" if speed else "–",
            f"{results.multiply_adds / (ours.median_us / 1e6) / peak:.0%}" if ours else "–",
            *(
                f"{one.start_ms / 1e3:.2f} s" if one else "–"
                for one in (results.faster_engine(), ours)
            ),
        ]

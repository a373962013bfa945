"""Draws Piton's speeds as bars in SVG, a panel for each group."""

import math
from collections.abc import Callable, Iterator
from statistics import geometric_mean

# The background is the page's, so each colour must show on white and on black.
_INK, _WIN, _LOSS = "#707b87", "#2f81f7", "#db6d28"
_PANEL, _NAMES, _BARS = 440, 165, 225
_TOP, _LINE = 66, 18
_TITLE = "Piton's speed over the fastest of NumPy, PyTorch, torch.compile and XLA"


def draw(groups: dict[str, dict[str, float]]) -> str:
    """The scale is logarithmic, so that half as fast is as long a bar as twice as fast."""
    powers = [math.log2(speed) for speeds in groups.values() for speed in speeds.values()]
    low, high = math.floor(min(*powers, 0)), math.ceil(max(*powers, 1))
    ticks = [2.0**power for power in range(low, high + 1)]

    def place(speed: float) -> float:
        return round(_NAMES + _BARS * (math.log2(speed) - low) / (high - low), 1)

    width, height = _PANEL * len(groups), _TOP + _LINE * max(map(len, groups.values())) + 26
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="12" fill="{_INK}">',
        f"<title>{_TITLE}</title>",
        _text(width / 2, 20, _TITLE, "middle", 'font-size="15" font-weight="bold"'),
    ]
    for position, (group, speeds) in enumerate(groups.items()):
        lines.append(f'<g transform="translate({position * _PANEL})">')
        lines += [*_panel(group, speeds, ticks, place), "</g>"]
    return "\n".join([*lines, "</svg>", ""])


def _panel(
    group: str, speeds: dict[str, float], ticks: list[float], place: Callable[[float], float]
) -> Iterator[str]:
    heading = f"{group}: geometric mean {geometric_mean(speeds.values()):.2f}×"
    yield _text(_PANEL / 2, _TOP - 14, heading, "middle", 'font-weight="bold"')
    bottom = _TOP + _LINE * len(speeds)
    for tick in ticks:
        stroke = f'stroke="{_INK}" stroke-opacity="{1 if tick == 1 else 0.2}"'
        yield f'<path d="M{place(tick)} {_TOP - 4}V{bottom}" {stroke}/>'
        yield _text(place(tick), bottom + 16, f"{tick:g}", "middle")
    for line, (name, speed) in enumerate(sorted(speeds.items(), key=lambda item: -item[1])):
        y, colour = _TOP + _LINE * line, _WIN if speed >= 1 else _LOSS
        left, right = sorted([place(1), place(speed)])
        yield _text(_NAMES - 8, y + 10, name, "end")
        yield f'<rect x="{left}" y="{y}" width="{right - left:.1f}" height="12" fill="{colour}"/>'
        yield _text(right + 5, y + 10, f"{speed:.2f}", "start")


def _text(x: float, y: float, words: str, anchor: str, style: str = "") -> str:
    return f'<text x="{x:g}" y="{y:g}" text-anchor="{anchor}" {style}>{words}</text>'

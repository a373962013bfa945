"""The best times of one model's race so far."""

from dataclasses import dataclass, field

from ..timing import Timing
from .peers import ENGINES

PITON = "piton"


@dataclass
class Results:
    multiply_adds: int = 0
    # Both by contestant.
    timings: dict[str, Timing] = field(default_factory=dict)
    errors: dict[str, str] = field(default_factory=dict)

    def add(self, contestant: str, timing: Timing) -> None:
        best = self.timings.get(contestant, timing)
        self.timings[contestant] = Timing(*map(min, best, timing))

    def fail(self, contestant: str, error: Exception) -> None:
        """An error in any round cancels the times of the others."""
        self.timings.pop(contestant, None)
        self.errors[contestant] = str(error)

    def faster_engine(self) -> Timing | None:
        timings = [self.timings[engine] for engine in ENGINES if engine in self.timings]
        return min(timings, key=lambda timing: timing.median_us, default=None)

    def speed(self) -> float | None:
        ours, theirs = self.timings.get(PITON), self.faster_engine()
        return theirs.median_us / ours.median_us if ours and theirs else None

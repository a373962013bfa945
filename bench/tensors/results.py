"""The best times of a race so far."""

import json
from dataclasses import dataclass, field
from pathlib import Path

from ..timing import Timing
from .row import Row

PITON = "piton"


@dataclass
class Results:
    peers: list[str]
    versions: dict[str, str] = field(default_factory=dict)
    # Both by contestant and row.
    timings: dict[tuple[str, str], Timing] = field(default_factory=dict)
    errors: dict[tuple[str, str], str] = field(default_factory=dict)

    def add(self, contestant: str, name: str, timing: Timing) -> None:
        best = self.timings.get((contestant, name), timing)
        self.timings[contestant, name] = Timing(*map(min, best, timing))

    def timing(self, contestant: str, row: Row) -> Timing | None:
        """An error in any round cancels the times of the others."""
        key = contestant, row.name if contestant == PITON else row.peer_name
        return None if key in self.errors else self.timings.get(key)

    def speed(self, row: Row) -> float | None:
        """The time of the fastest peer over Piton's."""
        ours = self.timing(PITON, row)
        theirs = [timing.median_us for peer in self.peers if (timing := self.timing(peer, row))]
        return min(theirs) / ours.median_us if ours and theirs else None

    def save(self, path: Path) -> None:
        timings = [
            {"contestant": key[0], "row": key[1], **timing._asdict()}
            for key, timing in self.timings.items()
            if key not in self.errors
        ]
        path.write_text(json.dumps({"versions": self.versions, "timings": timings}, indent=1))

    def load_peers(self, path: Path) -> None:
        saved = json.loads(path.read_text())
        self.versions = saved["versions"]
        for entry in saved["timings"]:
            contestant, name = entry.pop("contestant"), entry.pop("row")
            if contestant in self.peers:
                self.add(contestant, name, Timing(**entry))

"""Piton's rivals, and how to start one in a process of its own."""

import json
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from ..timing import Timing, timed_environment
from .results import Results


class Peer(NamedTuple):
    title: str
    library: str


PEERS = {
    "numpy": Peer("NumPy", "numpy"),
    "torch": Peer("PyTorch", "torch"),
    "inductor": Peer("torch.compile", "torch"),
    "xla": Peer("XLA", "jax"),
}


def time_peer(python: Path, peer: str, names: list[str], results: Results) -> None:
    environment = timed_environment() | {"JAX_PLATFORMS": "cpu"}
    # In a conda environment, torch.compile's code calls SLEEF without being linked to it.
    sleef = python.resolve().parents[1] / "lib" / "libsleef.so"
    if peer == "inductor" and sleef.exists():
        environment["LD_PRELOAD"] = str(sleef)
    command = [str(python), "-m", f"{__package__}.peer_process", peer, *names]
    root = Path(__file__).parents[2]
    done = subprocess.run(command, stdout=subprocess.PIPE, cwd=root, env=environment)
    if done.returncode:
        sys.exit(f"{PEERS[peer].title} failed in {python}")
    version, timings, errors = json.loads(done.stdout.splitlines()[-1])
    results.versions[PEERS[peer].library] = version
    for name, timing in timings.items():
        results.add(peer, name, Timing(*timing))
    for name, error in errors.items():
        results.errors[peer, name] = error

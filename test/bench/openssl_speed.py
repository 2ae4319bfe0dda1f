"""Digests beside SHA-256 as `openssl speed` itself gives them, at its six sizes."""

from collections.abc import Sequence
from math import ceil

from machine import Machine, output
from tables import Table, progress, size_text

DIGESTS = ["SHA*LANES", "*-16LANES", "AVON", "MJH-DOUBLE"]
PEERS = ["SHA256", "SHA512"]

# The command times a size for whole seconds. It is repeated once for this many of --seconds.
SECONDS_A_RUN = 2


def parse(report: str) -> dict[int, float]:
    """MB/s by size, from the machine-readable report of one algorithm."""
    fields = {line[:2]: line.split(":") for line in report.splitlines()}
    return {int(size): float(rate) / 1e6 for size, rate in zip(fields["+H"][1:], fields["+F"][3:])}


def wins_from(speeds: dict[int, float], peer: dict[int, float]) -> str:
    """The least size from which it is ahead at every size."""
    last_loss = max((size for size in speeds if speeds[size] <= peer[size]), default=0)
    return next((size_text(size) for size in speeds if size > last_loss), "-")


def print_table(machine: Machine, names: Sequence[str]) -> None:
    """The best of several runs in turn, because a busy host only ever slows one."""
    runs = max(1, ceil(machine.seconds / SECONDS_A_RUN))
    command = ["openssl", "speed", "-mr", "-seconds", "1", *machine.provider_options(), "-evp"]
    best: dict[str, dict[int, float]] = {name: {} for name in [*PEERS, *names]}
    for run in range(runs):
        for name, speeds in best.items():
            progress(f"Timing {name}, run {run + 1} of {runs}")
            for size, speed in parse(output(*command, name)).items():
                speeds[size] = max(speed, speeds.get(size, 0))

    peer = best[PEERS[0]]
    rows = [
        [f"OpenSSL's {name}" if name in PEERS else name]
        + [f"{speed:,.0f}" for speed in speeds.values()]
        + [wins_from(speeds, peer)]
        for name, speeds in best.items()
    ]
    table = Table(["Digest", *map(size_text, peer), "Beats SHA-256 from"], rows)
    table.show(f"MB/s by `openssl speed -evp`: the best second out of {runs}.")

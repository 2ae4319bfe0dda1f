"""Whether the policy's choice is the fastest on this CPU, for scripts/bench --all-backends."""

import sys
from collections.abc import Sequence

from machine import KIB, Backend, Digest, Machine, Subject, progress
from sizes import Race, print_sizes
from tables import size_text

TOLERANCE = 0.05
RETIMINGS = 2
LONG_CALL = 64 * KIB


def chosen(name: str) -> Subject:
    return Subject("core", name, "policy")


def is_barred(design: str, digest: Digest, backend: Backend, size: int) -> bool:
    """On Skylake-SP, 512 bits slow the host's own code, which no timing here shows."""
    gains_little = digest.shape == "stream" or size < LONG_CALL
    return design == "Skylake-SP" and backend.vector_bytes == 64 and gains_little


def lag(race: Race, rival: Subject) -> float:
    return 1 - race[chosen(rival.name)].speed_over(race[rival])


def losses(machine: Machine, names: Sequence[str], race: Race, size: int) -> list[str]:
    """A rival has to win every time, so that noise names none."""
    rivals = [
        Subject("core", name, backend.name)
        for name in names
        for backend in machine.digests[name].backends
        if not is_barred(machine.design, machine.digests[name], backend, size)
    ]
    ahead = [rival for rival in rivals if lag(race, rival) > TOLERANCE]
    for _ in range(RETIMINGS):
        if ahead:
            progress(f"Timing {len(ahead)} back ends again at {size_text(size)}")
            race = machine.race([s for r in ahead for s in (chosen(r.name), r)], size)
            ahead = [rival for rival in ahead if lag(race, rival) > TOLERANCE]
    progress("")
    fastest = {r.name: r for r in sorted(ahead, key=lambda rival: lag(race, rival))}
    return [
        f"{name} at {size_text(size)}: the chosen {race[chosen(name)].label} is "
        f"{lag(race, rival):.0%} behind {rival.variant}."
        for name, rival in fastest.items()
    ]


def check(machine: Machine, names: Sequence[str], sizes: Sequence[int], as_csv: bool) -> bool:
    """EVP cannot choose a back end, so all of them are timed through the internal library."""
    subjects = [
        Subject("core", name, variant)
        for name in names
        for variant in ["policy", *(backend.name for backend in machine.digests[name].backends)]
    ]
    races = print_sizes(machine, subjects, sizes, as_csv)
    found = [loss for size, race in races.items() for loss in losses(machine, names, race, size)]
    verdict = found or [f"No chosen back end is more than {TOLERANCE:.0%} behind another."]
    print("", *verdict, sep="\n", file=sys.stderr if as_csv else sys.stdout)
    return not found

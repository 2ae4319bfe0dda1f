"""One race for a whole table, from which every figure follows, so that no two can disagree."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Optional

from interval import Interval, exactly
from machine import Machine, Pair, Subject

# How many times --seconds a table may take while any of its figures is noisy.
PATIENCE = 6


@dataclass(frozen=True)
class Cost:
    """`speed` is a multiple of the peer's on the same message, and `cycles` follow from it."""

    label: str
    size: int
    peer_cycles: Interval
    speed: Interval

    @property
    def cycles(self) -> Interval:
        return self.peer_cycles / self.speed

    @property
    def a_byte(self) -> Interval:
        return self.cycles / exactly(self.size)

    def times(self, other: "Cost") -> Interval:
        """This speed over the other. A peer that they share, with its doubt, cancels out."""
        if self.peer_cycles is other.peer_cycles:
            return self.speed / other.speed
        return other.a_byte / self.a_byte


def measure(
    machine: Machine, pairs: Iterable[Pair], environment: Optional[Mapping[str, str]] = None
) -> dict[Subject, Cost]:
    """Each subject has a size of its own, and one peer. A peer has none, or is its own."""
    peer_of = dict(pairs)
    peers = list(dict.fromkeys(peer_of.values()))
    duels = [pair for pair in peer_of.items() if pair[0] != pair[1]]
    timings, ratios = machine.race([*peers, *duels], 1, environment, PATIENCE, together=True)
    return {
        subject: Cost(
            timings[subject].label,
            subject.count,
            timings[peer].cycles,
            ratios.get((subject, peer), exactly(1)),
        )
        for subject, peer in [*zip(peers, peers), *duels]
    }


def beside(
    machine: Machine,
    subjects: Iterable[Subject],
    peer: Subject,
    size: int,
    environment: Optional[Mapping[str, str]] = None,
) -> dict[Subject, Cost]:
    """The subjects and their one peer, at one size."""
    sized = {subject: subject.of_size(size) for subject in [peer, *subjects]}
    costs = measure(machine, [(each, sized[peer]) for each in sized.values()], environment)
    return {subject: costs[each] for subject, each in sized.items()}

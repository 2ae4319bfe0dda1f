"""What a set of paired timings says about their ratio, and how surely."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from math import ceil, comb, inf, log2, prod
from statistics import median
from typing import Optional

# The chance that an interval misses the true ratio. It is small because a race looks many times.
RISK = 0.01
FEWEST_PAIRS = ceil(log2(2 / RISK))

# A pair is calm if the product of its times is at most this multiple of the least.
CALM = 1.1

# As fractions of the ratio. A race stops at the first, and the second is too wide to quote.
NARROW, NOISY = 0.01, 0.03

MET, MISSED, TOO_NOISY = "met", "MISSED", "too noisy"


@dataclass(frozen=True)
class Interval:
    """With too few samples to bound the value, it runs from 0 to infinity."""

    value: float
    low: float
    high: float

    @property
    def doubt(self) -> float:
        """How far the further end lies from the value, as a fraction."""
        return (
            max(self.high - self.value, self.value - self.low) / self.value if self.value else inf
        )

    @property
    def is_noisy(self) -> bool:
        return self.doubt > NOISY

    def __truediv__(self, other: "Interval") -> "Interval":
        high = self.high / other.low if other.low else inf
        return Interval(self.value / other.value, self.low / other.high, high)

    def verdict(self, least: float) -> str:
        if self.low >= least:
            return MET
        return MISSED if self.high < least else TOO_NOISY

    def __str__(self) -> str:
        doubt = f"{self.doubt:.0%}" if self.doubt < 1 else "?"
        return f"{self.value:.2f} {'±' + doubt:>4}"


def exactly(value: float) -> Interval:
    return Interval(value, value, value)


def outcome(least: float, ratio: Optional[Interval]) -> list[str]:
    """A table's cells for the goal, the ratio and the verdict. A goal of 0 is none."""
    goal = f"{least:.2f}" if least else "-"
    if not ratio:
        return [goal, "-", "no peer"]
    return [goal, str(ratio), ratio.verdict(least) if least else "no goal"]


@cache
def outer_rank(count: int) -> int:
    """The largest k for which the kth least and kth greatest of `count` values bound the median.

    Each value falls below the median as a coin falls heads, whatever their distribution.
    """
    rank, ways = 0, 1
    while 2 * ways / (1 << count) <= RISK:
        rank += 1
        ways += comb(count, rank)
    return rank


def median_of(values: Sequence[float]) -> Interval:
    ratios = sorted(values)
    rank = outer_rank(len(ratios))
    low, high = (ratios[rank - 1], ratios[-rank]) if rank else (0, inf)
    return Interval(median(ratios), low, high)


def quotient(pairs: Sequence[tuple[float, float]]) -> Interval:
    """The first time over the second, from pairs of times that were taken one after the other.

    Neighbours share the state of the host, but a busy host slows two jobs unequally. So only the
    calmest pairs count. They are chosen by the product of their times, which favours neither side.
    If there are too few, the next calmest join them, and any difference widens the interval.
    """
    by_calm = sorted(pairs, key=prod)
    limit = CALM * prod(by_calm[0])
    calm = by_calm[: max(FEWEST_PAIRS, sum(prod(pair) <= limit for pair in pairs))]
    return median_of([first / second for first, second in calm])


def take_turns(
    peer: Callable[[], float], ours: Callable[[], float], seconds: float
) -> tuple[float, Interval]:
    """Each callable gives a time. Returns our best, and our speed over the peer's."""
    pairs: list[tuple[float, float]] = []
    deadline = time.monotonic() + seconds
    while not pairs or (time.monotonic() < deadline and quotient(pairs).doubt > NARROW):
        pairs.append((peer(), ours()) if len(pairs) % 2 else (ours(), peer())[::-1])
    return min(second for _, second in pairs), quotient(pairs)

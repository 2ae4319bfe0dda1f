"""Decides which samples a program built on race.c takes, and when it has taken enough."""

import random
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from math import inf
from os import devnull, environ
from typing import NamedTuple, Optional

from interval import FEWEST_PAIRS, NARROW, TOO_NOISY, Interval, quotient

CHANCE = random.Random()
LEAST_ROUNDS = 3

# Of the time allowed. A race that stopped sooner might see only one passing state of the host.
LEAST_SHARE = 0.25

# A sample is crowded if its crowding is more than this multiple of the race's least.
CROWDED = 1.2

# In seconds. A program that starts more slowly serves several rounds, or starting would be most of
# the race.
QUICK_START = 0.05


class Sample(NamedTuple):
    """The nanoseconds of one run, and of one core cycle just afterwards.

    `crowding` is the cycles of an instruction that does nothing. A neighbour on the core raises it.
    """

    run: float
    cycle: float
    crowding: float = 1


Sampler = Callable[[Sequence[int]], Sequence[Sample]]


@dataclass
class Duel:
    """One or two jobs that are sampled side by side. `bar` is the ratio that a verdict turns on."""

    jobs: tuple[int, ...]
    bar: Optional[float] = None
    times: list[tuple[float, float]] = field(default_factory=list)
    crowding: list[float] = field(default_factory=list)
    most_crowding: float = inf

    def add(self, samples: Sequence[Sample]) -> None:
        self.times.append(samples[0][:2] if len(samples) == 1 else (samples[1].run, samples[0].run))
        self.crowding.append(max(sample.crowding for sample in samples))

    def result(self) -> Interval:
        """The first job's speed over the second's. For a job alone, the cycles of a run."""
        by_crowding = [pair for _, pair in sorted(zip(self.crowding, self.times))]
        count = sum(crowding <= self.most_crowding for crowding in self.crowding)
        if count < FEWEST_PAIRS:
            return Interval(quotient(by_crowding[:FEWEST_PAIRS]).value, 0, inf)
        return quotient(by_crowding[:count])

    def is_settled(self) -> bool:
        result = self.result()
        return result.doubt <= NARROW and not (self.bar and result.verdict(self.bar) == TOO_NOISY)


def line_up(duels: Sequence[Duel], chance: random.Random) -> tuple[list[int], list[list[int]]]:
    """The jobs of one round in order, and where each duel's stand in it.

    A peer stands between two of its rivals where it can. The rest is left to chance, so that no
    job always follows the same one, or keeps step with the host.
    """
    order: list[int] = []
    places: list[list[int]] = [[] for _ in duels]
    rank = {duel.jobs[-1]: chance.random() for duel in duels}
    for i in sorted(range(len(duels)), key=lambda i: (rank[duels[i].jobs[-1]], chance.random())):
        jobs = duels[i].jobs
        if len(jobs) == 2 and order[-1:] == [jobs[1]]:
            places[i] = [len(order), len(order) - 1]
            order.append(jobs[0])
        else:
            places[i] = list(range(len(order), len(order) + len(jobs)))
            order += jobs
    if chance.random() < 0.5:
        return order[::-1], [[len(order) - 1 - at for at in place] for place in places]
    return order, places


def run(
    take: Sampler,
    duels: Sequence[Duel],
    seconds: float,
    now: Callable[[], float] = time.monotonic,
    chance: random.Random = CHANCE,
    together: bool = False,
) -> dict[int, list[Sample]]:
    """Samples each duel until it is settled or the time is up. Returns each job's samples.

    Duels that run `together` give figures of one state of the host, which can be set side by side.
    Crowded samples do not count, so a calmer moment can unsettle a duel again. They stop as soon as
    none is noisy.
    """
    samples: dict[int, list[Sample]] = {}
    start, rounds, open_duels = now(), 0, duels
    while open_duels and (rounds < LEAST_ROUNDS or now() - start < seconds):
        order, places = line_up(open_duels, chance)
        taken = take(order)
        for job, sample in zip(order, taken):
            samples.setdefault(job, []).append(sample)
        for duel, place in zip(open_duels, places):
            duel.add([taken[at] for at in place])
        rounds += 1
        if together:
            least = min(min(duel.crowding) for duel in duels)
            for duel in duels:
                duel.most_crowding = CROWDED * least
        if now() - start >= LEAST_SHARE * seconds:
            if together and not any(duel.result().is_noisy for duel in duels):
                break
            open_duels = [d for d in (duels if together else open_duels) if not d.is_settled()]
    return samples


def environment_with(changes: Optional[Mapping[str, str]]) -> dict[str, str]:
    """The system's OpenSSL configuration is left out."""
    return {**environ, "OPENSSL_CONF": devnull, **(changes or {})}


@contextmanager
def one_process(
    command: Sequence[object], environment: Optional[Mapping[str, str]]
) -> Iterator[tuple[list[str], Sampler]]:
    """Starts a program, and gives its jobs' labels and the way to sample them.

    This process waits while that one samples, so it takes no time from the jobs.
    """
    with subprocess.Popen(
        [str(part) for part in command],
        env=environment_with(environment),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as process:

        def answer() -> list[str]:
            assert process.stdout
            return process.stdout.readline().split() or sys.exit(f"{command[0]} failed")

        def take(order: Sequence[int]) -> list[Sample]:
            print(*order, file=process.stdin, flush=True)
            figures = list(map(float, answer()))
            return list(map(Sample, figures[::3], figures[1::3], figures[2::3]))

        yield answer(), take
    if process.returncode != 0:
        sys.exit(f"{command[0]} failed")


@contextmanager
def started(
    command: Sequence[object],
    environment: Optional[Mapping[str, str]] = None,
    now: Callable[[], float] = time.monotonic,
) -> Iterator[tuple[list[str], Sampler]]:
    """Like one_process(), but each round gets a new process if the program starts quickly.

    An interval needs independent samples. Those of one process share its layout of memory, which
    on Sapphire Rapids can set two copies of SHA2-512 7% apart on 64 bytes.
    """
    with ExitStack() as stack:

        def restart() -> tuple[list[str], Sampler, float]:
            began = now()
            stack.close()
            labels, sampler = stack.enter_context(one_process(command, environment))
            return labels, sampler, now() + (now() - began - QUICK_START)

        labels, sampler, expiry = restart()

        def take(order: Sequence[int]) -> Sequence[Sample]:
            nonlocal sampler, expiry
            if now() >= expiry:
                _, sampler, expiry = restart()
            return sampler(order)

        yield labels, take

"""The rows of speed-goals.txt beside what this CPU reaches, for scripts/bench --goals."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Optional

from interval import Interval
from machine import WITHOUT_SHA_NI, Machine, Pair, Subject, progress
from tables import Table, size_text

COLUMNS = {"Zen 5": "Zen5", "Ice Lake or later": "IceLake", "Skylake-SP": "Skylake"}
ROWS_IN_THE_TIME_OF_A_SIZE = 5


@dataclass(frozen=True)
class Goal:
    group: str
    digest: str
    peer: str
    size: int
    setting: str
    least: Optional[float]


def read_goals(column: str) -> list[Goal]:
    lines = Path(__file__).with_name("speed-goals.txt").read_text(encoding="utf-8").splitlines()
    header, *rows = (line.split() for line in lines if not line.startswith("# "))
    at = header.index(column)
    return [
        Goal(
            row[0], row[1], row[2], int(row[3]), row[4], None if row[at] == "-" else float(row[at])
        )
        for row in rows
    ]


GROUPS = list(dict.fromkeys(goal.group for goal in read_goals("other")))


def subject_of(machine: Machine, goal: Goal) -> Subject:
    """The benchmark's configuration always offers the drop-ins, so `sha2` needs nothing."""
    if goal.setting == "no-avx512":
        return Subject("aeshash", goal.digest, "avx512")
    return machine.ours(goal.digest)


def peer_of(machine: Machine, goal: Goal) -> Optional[Subject]:
    if goal.peer in machine.digests:
        return machine.ours(goal.peer)
    if goal.peer.startswith("IPSEC"):
        return machine.ipsec(goal.peer.replace("IPSEC", "SHA2-"))
    return machine.blake3 if goal.peer == "BLAKE3" else Subject("openssl", goal.peer)


def measure(machine: Machine, goals: Sequence[Goal]) -> Mapping[Goal, Interval]:
    """Goals share a race if they can. One whose peer is missing gets no ratio."""
    races: dict[tuple[int, bool], dict[Goal, Pair]] = {}
    for goal in goals:
        if peer := peer_of(machine, goal):
            key = goal.size, goal.setting == "peer-no-shani"
            races.setdefault(key, {})[goal] = subject_of(machine, goal), peer

    ratios: dict[Goal, Interval] = {}
    for (size, hides_sha_ni), pairs in races.items():
        progress(f"Timing {size_text(size)}")
        results = machine.race(
            pairs.values(),
            size,
            WITHOUT_SHA_NI if hides_sha_ni else None,
            len(pairs) / ROWS_IN_THE_TIME_OF_A_SIZE,
            {pair: goal.least for goal, pair in pairs.items() if goal.least},
        )
        ratios |= {goal: results.ratios[pair] for goal, pair in pairs.items()}
    progress("")
    return ratios


def outcome(least: Optional[float], ratio: Optional[Interval]) -> list[str]:
    """The goal, the ratio and the verdict."""
    goal = f"{least:.2f}" if least else "-"
    if not ratio:
        return [goal, "-", "no peer"]
    return [goal, str(ratio), ratio.verdict(least) if least else "no goal"]


def print_goals(machine: Machine, groups: Sequence[str]) -> None:
    column = COLUMNS.get(machine.design, "other")
    goals = [goal for goal in read_goals(column) if goal.group in (groups or GROUPS)]
    ratios = measure(machine, goals)
    rows = [
        [goal.digest, goal.peer, goal.setting, size_text(goal.size)]
        + outcome(goal.least, ratios.get(goal))
        for goal in goals
    ]
    header = ["Digest", "Peer", "Setting", "Size", f"Goal ({column})", "× peer", "Outcome"]
    print(f"\n{Table(header, rows, 3).plain()}")

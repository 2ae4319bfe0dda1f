"""The rows of speed-goals.txt beside what this CPU reaches, for scripts/bench --goals."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, Optional

import loading
from interval import outcome
from machine import KIB, MIB, ROOT, WITHOUT_SHA_NI, Machine, Pair, Subject
from tables import Table, size_text

COLUMNS = {
    "Zen 5": "Zen5",
    "Ice Lake or later": "IceLake",
    "Sapphire Rapids": "Sapphire",
    "Skylake-SP": "Skylake",
}
OPENSSL_4 = ROOT / "build-hosts/openssl-4/lib/libssl.so.4"

# What a setting changes in both sides of its row. The drop-ins are always on offer here.
SETTINGS: Mapping[str, Mapping[str, Any]] = {
    "no-avx512": {"variant": "avx512"},
    "openssl-4": {"variant": str(OPENSSL_4)},
    "8k-updates": {"chunk": 8 * KIB},
    "8192-rows": {"variant": "policy", "count": 8192},
}


class Goal(NamedTuple):
    group: str
    subject: str
    peer: str
    size: int
    setting: str
    least: float


def read_goals(column: str) -> list[Goal]:
    lines = (ROOT / "test/bench/speed-goals.txt").read_text(encoding="utf-8").splitlines()
    header, *rows = (line.split() for line in lines if not line.startswith("# "))
    at = header.index(column)
    return [Goal(r[0], r[1], r[2], int(r[3]), r[4], float(r[at].replace("-", "0"))) for r in rows]


GROUPS = list(dict.fromkeys(goal.group for goal in read_goals("other")))


def subject_of(machine: Machine, text: str, setting: str) -> Optional[Subject]:
    """None if the subject needs an optional peer that is missing."""
    source, _, name = text.rpartition(":")
    if setting == "openssl-4" and not OPENSSL_4.exists():
        return None
    if name == "BLAKE3":
        return machine.blake3
    if name.startswith("IPSEC"):
        return machine.ipsec(name.replace("IPSEC", "SHA2-"))
    is_ours = not source and name in machine.digests
    subject = machine.ours(name) if is_ours else Subject(source or "openssl", name)
    return replace(subject, **SETTINGS.get(setting, {}))


def measure(machine: Machine, goals: Sequence[Goal]) -> dict[Goal, list[str]]:
    """Each goal's back end and outcome. Goals share a race if they can."""
    races: dict[tuple[int, bool], dict[Goal, Pair]] = {}
    cells = {goal: ["-", *outcome(goal.least, None)] for goal in goals}
    for goal in goals:
        ours, peer = (subject_of(machine, text, goal.setting) for text in (goal.subject, goal.peer))
        if ours and ours.source == "loading":
            added, ratio = loading.race(machine, ours)
            cells[goal] = [added, *outcome(goal.least, ratio)]
        elif ours and peer:
            races.setdefault((goal.size, goal.setting == "peer-no-shani"), {})[goal] = ours, peer

    for (size, hides_sha_ni), pairs in races.items():
        share = max(1, len(pairs) / 5) + size / (256 * MIB)
        bars = {pair: goal.least for goal, pair in pairs.items()}
        results = machine.race(bars, size, WITHOUT_SHA_NI if hides_sha_ni else None, share, bars)
        for goal, pair in pairs.items():
            ratio = results.ratios[pair]
            cells[goal] = [results.timings[pair[0]].label, *outcome(goal.least, ratio)]
    return cells


def print_goals(machine: Machine, groups: Sequence[str]) -> None:
    column = COLUMNS.get(machine.design, "other")
    goals = [goal for goal in read_goals(column) if goal.group in (groups or GROUPS)]
    rows = [
        [goal.subject, goal.peer, goal.setting, size_text(goal.size) if goal.size else "-", *cells]
        for goal, cells in measure(machine, goals).items()
    ]
    header = ["Subject", "Peer", "Setting", "Size", "Back end", f"Goal ({column})", "× peer"]
    Table([*header, "Outcome"], rows, 5).show()

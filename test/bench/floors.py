"""The fewest cycles in which one chain can take a block, from what its operations cost here.

The counts are those of the method in src/kernel/cipher/, with nothing spilled, copied or reloaded.
An XOR of three values counts as two, and work that needs only the message is off the path.
"""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Work:
    """A wide round is one of Rijndael-256: two AES rounds, and the move of bytes between them."""

    rounds: float = 0
    wide_rounds: float = 0
    shuffles: float = 0
    logic: float = 0
    multiplies: float = 0
    near_moves: float = 0  # on a path: into the second block of a vector, and out again
    far_moves: float = 0  # likewise, the third
    crossings: float = 0  # on a path: returns to the AES unit beyond the first

    def __add__(self, other: "Work") -> "Work":
        return Work(*(a + b for a, b in zip(vars(self).values(), vars(other).values())))


def schedule(steps: int, keys: int, blocks: int = 1) -> Work:
    """One block's part of cipher/schedule.h's work on this many keys at once.

    Before its steps, each 16 bytes of key are turned into the recurrence's history. A few steps
    need no shuffle to undo the drift.
    """
    key_parts, undrifted = {10: (1, 3), 13: (2, 2), 28: (2, 4)}[steps]
    shuffles, logic = {1: (1, 4), 2: (4, 2.5), 3: (6, 3.5), 4: (7, 3.5)}[keys]
    seed_shuffles, seed_logic = {1: (8, 3), 2: (10, 5), 3: (13, 5), 4: (13, 5)}[keys]
    return Work(
        steps / blocks,
        shuffles=(shuffles * steps - undrifted + seed_shuffles * key_parts) / blocks,
        logic=(logic * steps + seed_logic * key_parts) / blocks,
    )


# From a key that depends on the state, through the schedule's serial steps, to the last round.
LONE_KEY_256 = Work(rounds=13, shuffles=2, logic=4)  # Its second half is the message.
KEYS_128 = Work(rounds=11, shuffles=6, logic=6)
KEYS_256 = Work(rounds=14, shuffles=6, logic=4)
DOUBLING = Work(shuffles=1, logic=3)

# Each construction's critical path, and all its work.
CONSTRUCTIONS = {
    "ABREAST-DM": (KEYS_256, Work(rounds=28) + schedule(13, 2)),
    "DM-RIJNDAEL256": (Work(wide_rounds=14, logic=1), Work(wide_rounds=14) + schedule(28, 4, 4)),
    "HIROSE-DBL": (LONE_KEY_256, Work(rounds=28) + schedule(13, 1)),
    "KNUDSEN-PRENEEL": (KEYS_256 + Work(logic=2), Work(rounds=56, logic=24) + schedule(13, 4)),
    "LANE-STAR": (Work(wide_rounds=28, logic=6), Work(wide_rounds=112, logic=40)),
    "LP231": (Work(wide_rounds=28, logic=5) + DOUBLING, Work(wide_rounds=42, logic=40)),
    "LP362": (Work(rounds=30, logic=3), Work(rounds=60, logic=20)),
    "LUFFA-STAR": (Work(wide_rounds=14, shuffles=1, logic=6), Work(wide_rounds=42, logic=40)),
    "MDC2-AES128": (KEYS_128 + Work(logic=1), Work(rounds=20) + schedule(10, 2)),
    "MJH": (Work(rounds=10, logic=3) + DOUBLING, Work(rounds=20) + schedule(10, 4, 4)),
    "MJH-DOUBLE": (Work(rounds=14, logic=3) + DOUBLING, Work(rounds=28) + schedule(13, 4, 4)),
    "QPB-DBL": (
        Work(rounds=14, logic=7, multiplies=4),
        Work(rounds=14, multiplies=12) + schedule(13, 1),
    ),
    "PEYRIN-I": (KEYS_128 + Work(logic=3), Work(rounds=50, logic=20) + schedule(10, 3)),
    "PEYRIN-II": (KEYS_256 + Work(logic=2), Work(rounds=70, logic=20) + schedule(13, 3)),
    "SHRIMPTON-STAM": (Work(wide_rounds=28, logic=3), Work(wide_rounds=42, logic=14)),
    "AVON": (Work(rounds=3, logic=9, crossings=2), Work(rounds=12, shuffles=6, logic=19)),
}

# With packed keys, a layer has one lone key. The path has a shuffle before the first step and an
# XOR after it, and a shuffle and an XOR before the last round. If the key's second half is the
# message, the first step takes an XOR in place of its round. An XOR of three values counts as one.
PACKED = "packed"
PACKED_128 = Work(rounds=11, shuffles=2, logic=2)
PACKED_256 = Work(rounds=14, shuffles=2, logic=2)
PACKED_HALF_256 = Work(rounds=13, shuffles=2, logic=3)


def packed_work(steps: int, vectors: int) -> Work:
    """A schedule, and the rounds of this many vectors of calls."""
    rounds = 10 if steps == 10 else 14
    return Work(rounds=steps + vectors * rounds, shuffles=1.5 * steps, logic=2.5 * steps)


# A second insertion into a vector counts as a shuffle.
PACKED_CONSTRUCTIONS = {
    "ABREAST-DM": (PACKED_256 + Work(near_moves=1), packed_work(13, 1)),
    "HIROSE-DBL": (PACKED_HALF_256, packed_work(13, 2)),
    "KNUDSEN-PRENEEL": (PACKED_256 + Work(far_moves=1, shuffles=1, logic=1), packed_work(13, 1)),
    "MDC2-AES128": (PACKED_128 + Work(near_moves=1, logic=1), packed_work(10, 1)),
    "PEYRIN-I": (PACKED_128 + Work(far_moves=1, logic=2), packed_work(10, 2)),
    "PEYRIN-II": (PACKED_HALF_256 + Work(far_moves=1, shuffles=1, logic=1), packed_work(13, 2)),
}


def path_cycles(path: Work, latency: Mapping[str, float]) -> float:
    """Some CPUs charge for leaving the AES unit and coming back."""
    crossing = latency["ROUND_AND_LOGIC"] - latency["ROUND"] - latency["LOGIC"]
    return max(crossing, 0) * (1 + path.crossings) + (
        path.rounds * latency["ROUND"]
        + path.wide_rounds * latency["WIDE_ROUND"]
        + path.shuffles * latency["SHUFFLE"]
        + path.logic * latency["LOGIC"]
        + path.multiplies * latency["MULTIPLY"]
        + (path.near_moves and path.near_moves * latency["NEAR_MOVE"])
        + (path.far_moves and path.far_moves * latency["FAR_MOVE"])
    )


def port_cycles(work: Work, issue: Mapping[str, float]) -> float:
    """The busiest kind of unit, or all of them together: logic runs on every vector port."""
    narrow = work.rounds + work.shuffles + work.logic + work.multiplies
    return max(
        (work.rounds + 2 * work.wide_rounds) * issue["ROUND"],
        work.shuffles * issue["SHUFFLE"],
        work.multiplies * issue["MULTIPLY"],
        2 * work.wide_rounds * issue["WIDE_ROUND"],
        (narrow + 2 * work.wide_rounds) * issue["LOGIC"],
    )


def floor_of(
    name: str, backend: str, latency: Mapping[str, float], issue: Mapping[str, float]
) -> tuple[float, str]:
    """The cycles of a block, and what sets them."""
    methods = {**CONSTRUCTIONS, **PACKED_CONSTRUCTIONS} if PACKED in backend else CONSTRUCTIONS
    path, work = methods[name]
    return max((path_cycles(path, latency), "path"), (port_cycles(work, issue), "ports"))

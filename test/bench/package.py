"""Times the Python package beside its peers, for scripts/bench --python."""

import argparse
import array
import ctypes
import hashlib
import itertools
import os
import random
import subprocess
import sys
import tempfile
import timeit
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import aeshash
from batches import batches
from interval import take_turns
from machine import cpu_model, progress
from tables import Table

import files

try:
    import stringzilla
except ImportError:
    stringzilla = None

MILLION = 1_000_000


class Race(NamedTuple):
    """Both sides give the same digests, which is checked. The goals are for AVX-512."""

    work: str
    items: int
    ours: Callable[[], object]
    peer_name: str
    peer: Callable[[], object]
    goal: float = 0


def message_races(work: str, sizes: Sequence[int], goals: tuple[float, float]) -> Iterator[Race]:
    messages = [os.urandom(size) for size in sizes]

    def ours() -> list[bytes]:
        return aeshash.many(messages)

    def with_hashlib() -> list[bytes]:
        return [hashlib.sha256(message).digest() for message in messages]

    def with_stringzilla() -> object:
        return stringzilla.Sha256s(len(messages)).update(messages).digest()

    yield Race(work, len(sizes), ours, "hashlib", with_hashlib, goals[0])
    if stringzilla:
        yield Race(work, len(sizes), ours, "StringZilla", with_stringzilla, goals[1])


def column_races(build: Path) -> Iterator[Race]:
    library = ctypes.CDLL(str(build / "src" / "library" / "libaeshash.so.1.0.0"))
    sha256 = ctypes.c_void_p()
    library.aeshash_find(b"sha256", ctypes.byref(sha256))
    data = array.array("B", os.urandom(120 * MILLION))
    sizes = array.array("Q", random.Random(1).choices(range(8, 120), k=MILLION))
    offsets = array.array("q", itertools.accumulate(sizes, initial=0))
    starts = array.array("Q", (data.buffer_info()[0] + offset for offset in offsets))
    out, theirs = array.array("B", bytes(32 * MILLION)), array.array("B", bytes(32 * MILLION))

    def in_c(name: str, *arguments: "int | array.array[int]") -> "array.array[int]":
        words = [a if isinstance(a, int) else a.buffer_info()[0] for a in (*arguments, theirs)]
        getattr(library, name)(sha256, *map(ctypes.c_size_t, words))
        return theirs

    yield Race(
        "rows, a million of 64 B",
        MILLION,
        lambda: aeshash.rows(memoryview(data)[: 64 * MILLION], 64, out=out),
        "aeshash_rows()",
        lambda: in_c("aeshash_rows", data, 64, MILLION),
        0.9,
    )
    yield Race(
        "packed, a million of 8 to 119 B",
        MILLION,
        lambda: aeshash.packed(data, offsets, out=out),
        "aeshash_many()",
        lambda: in_c("aeshash_many", starts, sizes, MILLION),
        0.9,
    )


def file_races(build: Path, work: str, sizes: Sequence[int]) -> Iterator[Race]:
    def one_file(name: str) -> bytes:
        with open(name, "rb") as file:
            return hashlib.file_digest(file, "sha256").digest()

    def with_threads() -> list[bytes]:
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            return list(pool.map(one_file, names))

    def with_command() -> None:
        subprocess.run([build / "aeshashsum", "-r", "."], stdout=subprocess.DEVNULL, check=True)

    def ours() -> list[bytes]:
        return aeshash.files(names)

    with tempfile.TemporaryDirectory(prefix="aeshash-bench-", dir="/var/tmp") as folder:
        names = files.write_files(Path(folder), sizes)
        os.chdir(folder)
        yield Race(work, len(sizes), ours, "aeshashsum", with_command, 0.85)
        yield Race(work, len(sizes), ours, "file_digest, in threads", with_threads)
        os.chdir(build)


def races(build: Path) -> Iterator[Race]:
    yield from message_races("many, 50,000 of 64 B", 50_000 * [64], (0, 1.25))
    yield from message_races("many, 2,000 of 4 KiB", 2000 * [4096], (0, 1.25))
    yield from message_races("many, 1,000 of mixed sizes", batches()[-1].sizes, (2.5, 0))
    yield from column_races(build)
    yield from file_races(build, "files, 20,000 small", files.small_sizes(random.Random(1)))
    yield from file_races(build, "files, 256 large", files.large_sizes(random.Random(1)))
    messages = 2000 * [bytes(64)]
    yield Race(
        "new, 64 B",
        len(messages),
        lambda: [aeshash.new("sha256", message).digest() for message in messages],
        "hashlib.sha256",
        lambda: [hashlib.sha256(message).digest() for message in messages],
        1.0,
    )


def row(race: Race, seconds: float) -> list[str]:
    progress(f"Timing {race.work}")
    if race.peer() not in (None, race.ours()):
        sys.exit(f"{race.work}: {race.peer_name} gives other digests")
    best, ratio = take_turns(
        lambda: timeit.timeit(race.peer, number=1),
        lambda: timeit.timeit(race.ours, number=1),
        seconds,
    )
    goal = f"{race.goal:.2f} {ratio.verdict(race.goal)}" if race.goal else ""
    return [race.work, race.peer_name, f"{1e9 * best / race.items:,.0f}", str(ratio), goal]


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench --python")
    parser.add_argument("build", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("--seconds", type=float, default=5.0)
    options = parser.parse_args()
    print("".join(cpu_model()), "Python " + sys.version.split()[0], sep=", ")
    rows = [row(race, options.seconds) for race in races(options.build.resolve())]
    progress("")
    print(Table(["SHA-256 by", "Peer", "ns each", "× peer", "Goal for AVX-512"], rows, 2).plain())


if __name__ == "__main__":
    main()

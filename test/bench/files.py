"""Times whole runs of aeshashsum and its peers on sets of files, for scripts/bench --files."""

import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import log
from pathlib import Path
from typing import NamedTuple

from interval import take_turns
from machine import Machine, output, progress
from tables import Table

MIB = 1 << 20

SHA256SUM, FSVERITY, B3SUM = "sha256sum", "fsverity digest", "b3sum"
OPENSSL, LANES = "openssl dgst -sha256", "openssl dgst -sha256-16lanes"
ONE, TWO, SEQUENTIAL = "aeshashsum -j1", "aeshashsum -j2", "aeshashsum --sequential"
CHECK, VERITY = "aeshashsum -j2 --check", "aeshashsum -j2 -a fsverity-sha256"
WALK, AUDIT, CROWD = "aeshashsum -j2 -r", "aeshashsum -j2 --audit", "aeshashsum -j256"
HALVES, XARGS = "aeshashsum -j1, twice at once", "xargs -P2 openssl dgst"


def large_sizes(chance: random.Random) -> list[int]:
    return [chance.randrange(MIB, 7 * MIB) for _ in range(256)]


def small_sizes(chance: random.Random) -> list[int]:
    return [int(chance.lognormvariate(log(5000), 1.6)) for _ in range(20_000)]


class Row(NamedTuple):
    command: str
    peer: str
    goal: float = 0


@dataclass(frozen=True)
class Part:
    title: str
    sizes: Callable[[random.Random], Sequence[int]]
    rows: Sequence[Row]
    cold: bool = False
    piped: bool = False


USUAL_ROWS = [Row(TWO, SHA256SUM), Row(TWO, XARGS), Row(CHECK, TWO), Row(CROWD, TWO, 1 / 1.3)]
PARTS = {
    "large": Part(
        "256 files of 1 to 7 MiB",
        large_sizes,
        [Row(ONE, LANES, 1.05), Row(TWO, ONE, 1.75), Row(HALVES, ONE), *USUAL_ROWS],
    ),
    "small": Part(
        "20,000 files, median 5 KB",
        small_sizes,
        [Row(ONE, LANES, 1.35), Row(TWO, B3SUM, 1.7), Row(AUDIT, WALK, 0.9), *USUAL_ROWS],
    ),
    "huge": Part(
        "One file of 1 GiB",
        lambda _: [1024 * MIB],
        [Row(TWO, OPENSSL, 1.0), Row(VERITY, LANES, 1.8), Row(VERITY, FSVERITY)],
    ),
    "tiny": Part("One file of 100 bytes", lambda _: [100], [Row(TWO, SHA256SUM, 1 / 1.3)]),
    "tail": Part(
        "20,000 small files, then one of 256 MiB",
        lambda chance: [*small_sizes(chance), 256 * MIB],
        [Row(ONE, OPENSSL), Row(TWO, OPENSSL)],
    ),
    "pipe": Part(
        "256 MiB from a pipe",
        lambda _: [256 * MIB],
        [Row(TWO, OPENSSL), Row(VERITY, OPENSSL)],
        piped=True,
    ),
    "cold": Part(
        "5,000 small files and 64 large, not cached",
        lambda chance: [*small_sizes(chance)[:5000], *large_sizes(chance)[:64]],
        [Row(SEQUENTIAL, SHA256SUM), Row(TWO, SHA256SUM), Row(TWO, XARGS)],
        cold=True,
    ),
    "cold-small": Part(
        "20,000 small files, not cached",
        small_sizes,
        [Row(TWO, XARGS, 3.0), Row(CHECK, TWO)],
        cold=True,
    ),
    "cold-huge": Part(
        "One file of 1 GiB, not cached",
        lambda _: [1024 * MIB],
        [Row(VERITY, B3SUM, 1.0)],
        cold=True,
    ),
}


def write_files(folder: Path, sizes: Sequence[int]) -> list[str]:
    """Returns their names within the folder."""
    names = [str(number) for number in range(len(sizes))]
    noise = memoryview(random.Random(1).randbytes(MIB))
    for name, size in zip(names, sizes):
        with open(folder / name, "wb") as file:
            file.writelines(noise[: size - done] for done in range(0, size, MIB))
    os.sync()  # Otherwise the writing back would share the CPUs with the first commands.
    return names


class Files:
    """One part's files, and the commands that read them."""

    def __init__(self, machine: Machine, part: Part, folder: Path) -> None:
        self.machine, self.part, self.folder = machine, part, folder
        sizes = part.sizes(random.Random(1))
        self.bytes = sum(sizes)
        self.names = write_files(folder, sizes)
        # This spares the first command the extra cost of a page's first reading.
        with open(folder / "list", "wb") as listed:
            writer = [str(machine.build / "aeshashsum"), *self.names]
            subprocess.run(writer, cwd=folder, stdout=listed, check=True)

    def processes(self, command: str) -> list[list[str]]:
        if command in (HALVES, XARGS):
            # Two even shares, started at once, are the best that xargs could do.
            words = self.processes(ONE if command == HALVES else OPENSSL)[0][: -len(self.names)]
            return [words + self.names[half::2] for half in (0, 1)]
        program, *options = command.split()
        if program == "aeshashsum":
            program = str(self.machine.build / program)
        if command == LANES:
            options[1:1] = self.machine.provider_options()
        whole_folder = {CHECK: ["list"], AUDIT: ["list"], WALK: ["."]}
        operands = whole_folder.get(command, [] if self.part.piped else self.names)
        return [[shutil.which(program) or program, *options, *operands]]

    def evict(self) -> None:
        """Only the contents: the names and inodes stay cached."""
        for name in self.names:
            with open(self.folder / name, "rb") as file:
                os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)

    def seconds(self, command: str) -> float:
        processes = self.processes(command)
        if self.part.piped:
            processes = [["sh", "-c", 'cat 0 | "$@"', "sh", *processes[0]]]
        if self.part.cold:
            self.evict()
        environment = {**os.environ, "OPENSSL_CONF": os.devnull}
        with tempfile.TemporaryFile() as sink:
            start = time.perf_counter()
            running = [
                subprocess.Popen(words, cwd=self.folder, env=environment, stdout=sink, stderr=sink)
                for words in processes
            ]
            statuses = [process.wait() for process in running]
            elapsed = time.perf_counter() - start
        if any(statuses):
            sys.exit(f"{command} failed")
        return elapsed

    def cells(self, row: Row) -> list[str]:
        if not row.peer.startswith("aeshashsum") and not shutil.which(row.peer.split()[0]):
            return [row.command, row.peer, "(not installed)", "", "", ""]
        best, ratio = take_turns(
            lambda: self.seconds(row.peer), lambda: self.seconds(row.command), self.machine.seconds
        )
        goal = f"{row.goal:.2f} {ratio.verdict(row.goal)}" if row.goal else ""
        speed = f"{self.bytes / best / 1e6:.0f}"
        return [row.command, row.peer, f"{1e3 * best:.2f}", speed, str(ratio), goal]


def measure(machine: Machine, part: Part) -> Table:
    # /tmp may be in memory, where no file can be evicted.
    with tempfile.TemporaryDirectory(prefix="aeshash-bench-", dir="/var/tmp") as folder:
        files = Files(machine, part, Path(folder))
        rows = [files.cells(row) for row in part.rows]
    return Table([part.title, "Peer", "ms", "MB/s", "× peer", "Goal"], rows, 2)


def print_parts(machine: Machine, names: Sequence[str]) -> None:
    output("ninja", "-C", machine.build, "aeshashsum")
    for name in names or PARTS:
        progress(f"Timing {PARTS[name].title}")
        table = measure(machine, PARTS[name])
        progress("")
        print(f"\n{table.plain()}", flush=True)

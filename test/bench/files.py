"""Times whole runs of aeshashsum and its peers on sets of files, for scripts/bench --files."""

import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from math import log
from pathlib import Path

from machine import Machine, output, progress
from tables import Table

MIB = 1 << 20

SHA256SUM, FSVERITY, B3SUM = "sha256sum", "fsverity digest", "b3sum"
OPENSSL, LANES = "openssl dgst -sha256", "openssl dgst -sha256-16lanes"
ONE, TWO, SEQUENTIAL = "aeshashsum -j1", "aeshashsum -j2", "aeshashsum --sequential"
CHECK, VERITY = "aeshashsum -j2 --check", "aeshashsum -j2 -a fsverity-sha256"
HALVES = "aeshashsum -j1, twice at once"


def large_sizes(chance: random.Random) -> list[int]:
    return [chance.randrange(MIB, 7 * MIB) for _ in range(256)]


def small_sizes(chance: random.Random) -> list[int]:
    return [int(chance.lognormvariate(log(5000), 1.6)) for _ in range(20_000)]


@dataclass(frozen=True)
class Part:
    """`rows` has each command, and the one that it is compared with."""

    title: str
    sizes: Callable[[random.Random], Sequence[int]]
    rows: Mapping[str, str]
    goals: Mapping[str, float] = field(default_factory=dict)
    cold: bool = False
    piped: bool = False


PARTS = {
    "large": Part(
        "256 files of 1 to 7 MiB",
        large_sizes,
        {SHA256SUM: "", LANES: "", ONE: LANES, TWO: ONE, HALVES: ONE, CHECK: TWO},
        {ONE: 1.05, TWO: 1.75},
    ),
    "small": Part(
        "20,000 files, median 5 KB",
        small_sizes,
        {SHA256SUM: "", LANES: "", B3SUM: "", ONE: LANES, TWO: B3SUM, HALVES: B3SUM, CHECK: TWO},
        {ONE: 1.35, TWO: 1.7},
    ),
    "huge": Part(
        "One file of 1 GiB",
        lambda _: [1024 * MIB],
        {OPENSSL: "", FSVERITY: "", LANES: "", TWO: OPENSSL, VERITY: LANES},
        {TWO: 1.0, VERITY: 1.8},
    ),
    "tiny": Part(
        "One file of 100 bytes", lambda _: [100], {SHA256SUM: "", TWO: SHA256SUM}, {TWO: 1 / 1.3}
    ),
    "tail": Part(
        "20,000 small files, then one of 256 MiB",
        lambda chance: [*small_sizes(chance), 256 * MIB],
        {OPENSSL: "", ONE: OPENSSL, TWO: OPENSSL},
    ),
    "pipe": Part(
        "256 MiB from a pipe",
        lambda _: [256 * MIB],
        {SHA256SUM: "", OPENSSL: "", TWO: OPENSSL, VERITY: OPENSSL},
        piped=True,
    ),
    "cold": Part(
        "5,000 small files and 64 large, not cached",
        lambda chance: [*small_sizes(chance)[:5000], *large_sizes(chance)[:64]],
        {SHA256SUM: "", SEQUENTIAL: SHA256SUM, ONE: SHA256SUM, TWO: SHA256SUM},
        cold=True,
    ),
}


class Files:
    """One part's files, and the commands that read them."""

    def __init__(self, machine: Machine, part: Part, folder: Path) -> None:
        self.machine, self.part, self.folder = machine, part, folder
        chance = random.Random(1)
        sizes = part.sizes(chance)
        self.bytes = sum(sizes)
        self.names = [str(number) for number in range(len(sizes))]
        noise = memoryview(chance.randbytes(MIB))
        for name, size in zip(self.names, sizes):
            with open(folder / name, "wb") as file:
                file.writelines(noise[: size - done] for done in range(0, size, MIB))
        os.sync()  # or the writing back would share the CPUs with the first commands
        # This also spares the first command the extra cost of a page's first reading.
        with open(folder / "list", "wb") as listed:
            writer = [str(machine.build / "aeshashsum"), *self.names]
            subprocess.run(writer, cwd=folder, stdout=listed, check=True)

    def processes(self, command: str) -> list[list[str]]:
        if command == HALVES:
            one_thread = self.processes(ONE)[0][:2]
            return [one_thread + self.names[half::2] for half in (0, 1)]
        program, *options = command.split()
        if program == "aeshashsum":
            program = str(self.machine.build / program)
        if command == LANES:
            options[1:1] = self.machine.provider_options()
        operands = ["list"] if command == CHECK else [] if self.part.piped else self.names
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

    def race(self, commands: Sequence[str]) -> dict[str, float]:
        """The best time of each. They take turns, until each has had its share of the time."""
        share = self.machine.seconds / 2
        times: dict[str, list[float]] = {command: [] for command in commands}
        while due := [c for c in commands if not times[c] or sum(times[c]) < share]:
            for command in due:
                times[command].append(self.seconds(command))
        return {command: min(all_times) for command, all_times in times.items()}


def measure(machine: Machine, part: Part) -> Table:
    commands = [c for c in part.rows if c.startswith("aeshashsum") or shutil.which(c.split()[0])]
    # /tmp may be in memory, where no file can be evicted.
    with tempfile.TemporaryDirectory(prefix="aeshash-bench-", dir="/var/tmp") as folder:
        files = Files(machine, part, Path(folder))
        best = files.race(commands)
    rows = []
    for command, peer in part.rows.items():
        if command not in best:
            rows.append([command, "(not installed)", "", "", "", ""])
            continue
        ratio = f"{best[peer] / best[command]:.2f}" if peer in best else ""
        goal = f"{part.goals[command]:.2f}" if command in part.goals else ""
        speed = f"{files.bytes / best[command] / 1e6:.0f}"
        rows.append([command, peer, f"{1e3 * best[command]:.2f}", speed, ratio, goal])
    return Table([part.title, "Peer", "ms", "MB/s", "× peer", "Goal"], rows, 2)


def print_parts(machine: Machine, names: Sequence[str]) -> None:
    output("ninja", "-C", machine.build, "aeshashsum")
    for name in names or PARTS:
        progress(f"Timing {PARTS[name].title}")
        table = measure(machine, PARTS[name])
        progress("")
        print(f"\n{table.plain()}", flush=True)

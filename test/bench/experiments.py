"""The experiments of Bos, Özen and Stam's paper, measured again on this cipher layer."""

import re
import sys
from collections.abc import Iterator, Sequence

import costs
import race
from floors import floor_of
from interval import exactly
from machine import WITHOUT_SHA_NI, Machine, openssl_peer, warn_of_noise
from tables import Cell, Table, progress, size_text

PAPER_SIZE = 1 << 12

# The paper's Table 2, in cycles on Westmere.
MIXES = "1K 2K 3K 4K 1E 2E 3E 4E 1K1E 2K2E 3K3E 4K4E 1K2E 1K3E 1K4E"
PAPER_TABLE_2 = {
    "AES-128": "97.7 126.1 163.4 226.7 60.2 60.6 67.7 84.7 "
    "107.4 149.2 200.0 269.9 120.1 135.3 137.8",
    "AES-256": "125.5 147.2 202.6 287.2 82.0 83.0 93.6 113.9 "
    "152.8 178.1 249.7 337.9 154.0 158.4 164.9",
    "Rijndael-256": "291.6 316.6 412.6 570.3 182.9 219.2 281.4 352.6 "
    "285.3 407.5 620.5 867.3 312.0 373.3 463.7",
}

# pipelines.c's ways to order the work, and the paper's verdict. It gives no figure but the best.
PIPELINES = {
    "DM-RIJNDAEL256/standard": ("standard: a schedule beside its own encryption", "slower"),
    "DM-RIJNDAEL256/partial": ("partial: a schedule beside the encryption before", "slower"),
    "DM-RIJNDAEL256/full": ("full: four schedules, then four encryptions", "fastest"),
    "DM-RIJNDAEL256/ahead": ("the module's: four schedules beside the four before", "-"),
    "ABREAST-DM/standard": ("standard: the schedules beside the encryptions", "fastest"),
    "ABREAST-DM/asymmetric": ("asymmetric: one schedule beside one encryption", "no faster"),
    "HIROSE-DBL/standard": ("standard: the schedules beside the encryptions", "fastest"),
    "HIROSE-DBL/asymmetric": ("asymmetric: one schedule beside one encryption", "slower"),
}

# The paper's cycles a byte, the cipher, and the rows of Table 2 that add up to one block. Where
# there are two sums, the prediction is a range. AVON's figure is from its own paper.
PAPER = {
    "ABREAST-DM": (11.21, "AES-256", ["2K2E"]),
    "DM-RIJNDAEL256": (8.69, "Rijndael-256", ["4K4E/4", "4K/4 1E"]),
    "HIROSE-DBL": (9.82, "AES-256", ["1K2E"]),
    "KNUDSEN-PRENEEL": (10.58, "AES-256", ["4K4E"]),
    "LANE-STAR": (11.71, "Rijndael-256", ["4E 4E"]),
    "LP231": (13.04, "Rijndael-256", ["2E 1E"]),
    "LP362": (12.09, "AES-128", ["3E 2E 1E"]),
    "LUFFA-STAR": (10.22, "Rijndael-256", ["3E"]),
    "MDC2-AES128": (10.00, "AES-128", ["2K2E"]),
    "MJH": (7.45, "AES-128", ["2E", "4K/4 2E"]),
    "MJH-DOUBLE": (4.82, "AES-256", ["2E", "4K/4 2E"]),
    "QPB-DBL": (14.12, "AES-256", ["1K1E"]),
    "PEYRIN-I": (15.09, "AES-128", ["3K3E", "3K3E 2E"]),
    "PEYRIN-II": (8.75, "AES-256", ["3K3E", "3K3E 2E"]),
    "SHRIMPTON-STAM": (12.39, "Rijndael-256", ["2E 1E"]),
    "AVON": (2.65, "", []),
}

# What ciphers.c times for floors.py.
OPERATIONS = {
    "LOGIC": "XOR",
    "SHUFFLE": "Shuffle",
    "ROUND": "AES round",
    "WIDE_ROUND": "Rijndael-256 round",
    "MULTIPLY": "Multiply",
    "NEAR_MOVE": "Near move",
    "FAR_MOVE": "Far move",
}

# The paper's cycles a byte for its peers, on another Westmere.
SHA256_IN_PAPER, SHA512_IN_PAPER = "13.90", "10.47"


class Experiments:
    def __init__(self, machine: Machine, backend: str) -> None:
        self.machine = machine
        self.backend = backend
        self.cycles: dict[str, dict[str, float]] = {}
        program = machine.compile(f"bench_ciphers_{backend}")
        progress("Timing the cipher layer")
        with race.started([program]) as (labels, take):
            duels = {label: race.Duel((job,)) for job, label in enumerate(labels)}
            race.run(take, list(duels.values()), costs.PATIENCE * machine.seconds, together=True)
        cycles = {label: duel.result() for label, duel in duels.items()}
        warn_of_noise("the cipher layer's cycles", cycles)
        for label, figure in cycles.items():
            group, name, *run = label.split("/")
            operations = int(run[0]) if run else 1
            self.cycles.setdefault(group, {})[re.sub("0[KE]", "", name)] = figure.value / operations

    def operations(self) -> Table:
        latency, issue = self.cycles["latency"], self.cycles["issue"]
        names = [name for name in OPERATIONS if name in latency]
        halves = {"WIDE_ROUND": 2}
        return Table(
            ["Cycles", *map(OPERATIONS.__getitem__, names)],
            [
                ["Latency", *(f"{latency[name]:.1f}" for name in names)],
                ["Between issues", *(f"{issue[name] * halves.get(name, 1):.2f}" for name in names)],
            ],
        )

    def table_2(self) -> Table:
        rows = []
        for cipher, figures in PAPER_TABLE_2.items():
            rows.append([cipher, *(f"{self.cycles[cipher][mix]:.0f}" for mix in MIXES.split())])
            rows.append([f"{cipher}, paper", *figures.split()])
        return Table(["Cycles", *MIXES.split()], rows)

    def prediction(self, name: str) -> list[str]:
        """The least and the most cycles a byte."""
        _, cipher, sums = PAPER[name]
        block_size = self.machine.digests[name].block_size
        figures = [
            sum(
                self.cycles[cipher][mix] / int(blocks or 1)
                for mix, _, blocks in (term.partition("/") for term in terms.split())
            )
            for terms in sums
        ]
        return [*(f"{cycles / block_size:.2f}" for cycles in figures), "-", "-"][:2]

    def table_3(self, size: int) -> Table:
        machine, sha256, sha512 = self.machine, openssl_peer("SHA256"), openssl_peer("SHA512")
        found = costs.beside(machine, [sha512, *map(machine.ours, PAPER)], sha256, size)
        hidden = costs.beside(machine, [], sha256, size, WITHOUT_SHA_NI)[sha256]

        def row(title: Sequence[str], cost: costs.Cost, floor: Sequence[str]) -> list[Cell]:
            return [*title, f"{cost.a_byte.value:.2f}", *floor, cost.speed, cost.times(hidden)]

        rows = []
        for name in sorted(PAPER, key=lambda name: -found[machine.ours(name)].speed.value):
            cost, digest = found[machine.ours(name)], machine.digests[name]
            cycles, bound = floor_of(name, cost.label, self.cycles["latency"], self.cycles["issue"])
            floor = cycles / digest.block_size
            title = [name, digest.standing, f"{PAPER[name][0]:.2f}", *self.prediction(name)]
            above = f"{cost.a_byte.value / floor - 1:.0%}"
            rows.append(row(title, cost, [f"{floor:.2f}", bound, above]))
        for name, in_paper, cost in (
            ("SHA256", "-", found[sha256]),
            ("SHA512", SHA512_IN_PAPER, found[sha512]),
        ):
            rows.append(row([f"OpenSSL's {name}", "", in_paper, "-", "-"], cost, 3 * ["-"]))
        title = ["SHA256 without", "", SHA256_IN_PAPER, "-", "-"]
        rows.append([*title, hidden.a_byte, *(5 * ["-"])])
        header = ["Paper", "Predicted", "Up to", "Measured", "Floor", "Set by", "Above floor"]
        return Table(["Digest", "Standing", *header, "× SHA256", "× SHA256 without"], rows, 2)

    def pipelines(self, size: int) -> Table:
        program = self.machine.compile(f"bench_pipelines_{self.backend}")
        progress("Timing the pipelines")
        with race.started([program, size]) as (labels, take):
            jobs = {label.rpartition("/")[0]: job for job, label in enumerate(labels)}
            standard = {way: re.sub("/.*", "/standard", way) for way in jobs}
            duels = {
                way: race.Duel(tuple(dict.fromkeys([job, jobs[standard[way]]])))
                for way, job in jobs.items()
            }
            seconds = costs.PATIENCE * self.machine.seconds
            race.run(take, list(duels.values()), seconds, together=True)
        rows: list[Sequence[Cell]] = []
        for way, (description, verdict) in PIPELINES.items():
            whole_blocks = int(labels[jobs[way]].rpartition("/")[2])
            speed = exactly(1) if way == standard[way] else duels[way].result()
            cost = costs.Cost("", whole_blocks, duels[standard[way]].result(), speed)
            rows.append([f"{way.partition('/')[0]}, {description}", verdict, cost.a_byte, speed])
        return Table(["Order of the work", "Paper", "Measured", "× standard"], rows, 2)


def tables(machine: Machine, sizes: Sequence[int]) -> Iterator[tuple[str, Table]]:
    """With their captions. There are none without AES instructions."""
    (timing,) = machine.race([machine.ours("MJH")], PAPER_SIZE, share=0).timings.values()
    if timing.label == "portable":
        print("Tables 2 and 3 are left out, because they need AES instructions.", file=sys.stderr)
        return
    experiments = Experiments(machine, timing.label)
    yield f"Table 2: x key schedules and y encryptions, on {timing.label}.", experiments.table_2()
    for size in sizes or [PAPER_SIZE]:
        at_size = f"cycles a byte at {size_text(size)}"
        without = "SHA256 without the SHA instructions is the paper's peer"
        yield f"Table 3: {at_size}, fastest first. {without}.", experiments.table_3(size)
        yield f"section 3.1: {at_size}, of {timing.label} alone.", experiments.pipelines(size)
    yield "the costs behind the floors.", experiments.operations()

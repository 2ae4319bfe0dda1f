"""Tables 2 and 3 of Bos, Özen and Stam's paper, measured again on this cipher layer."""

import re
from collections.abc import Mapping

from floors import CONSTRUCTIONS, path_cycles, port_cycles
from machine import Machine, Subject, Timing, output, parse_timings, progress
from tables import Table

SIZE = 1 << 16
CIPHERS = ["AES-128", "AES-256", "Rijndael-256"]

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


class Experiments:
    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        progress("Timing the single chains")
        self.timings: Mapping[Subject, Timing] = machine.race(
            [machine.peer_of("MJH"), *map(machine.ours, PAPER)], SIZE
        )
        self.backend = self.timings[machine.ours("MJH")].label
        self.cycles: dict[str, dict[str, float]] = {}
        if self.backend != "portable":
            self.time_cipher_layer()

    def time_cipher_layer(self) -> None:
        program = self.machine.compile(f"bench_ciphers_{self.backend}")
        progress("Timing the cipher layer")
        for timing in parse_timings(output(program, self.machine.seconds), 0):
            group, name, *run = timing.label.split("/")
            operations = int(run[0]) if run else 1
            self.cycles.setdefault(group, {})[re.sub("0[KE]", "", name)] = (
                timing.cycles / operations
            )

    def operations(self) -> Table:
        latency, issue = self.cycles["latency"], self.cycles["issue"]
        names = ["LOGIC", "SHUFFLE", "ROUND", "WIDE_ROUND", "MULTIPLY"]
        halves = {"WIDE_ROUND": 2}
        return Table(
            ["Cycles", "XOR", "Shuffle", "AES round", "Rijndael-256 round", "Multiply"],
            [
                ["Latency", *(f"{latency[name]:.1f}" for name in names)],
                ["Between issues", *(f"{issue[name] * halves.get(name, 1):.2f}" for name in names)],
            ],
        )

    def table_2(self) -> Table:
        mixes = list(self.cycles[CIPHERS[0]])
        rows = [[c, *(f"{self.cycles[c][mix]:.0f}" for mix in mixes)] for c in CIPHERS]
        return Table(["Cycles", *mixes], rows)

    def prediction(self, name: str) -> str:
        _, cipher, sums = PAPER[name]
        block_size = self.machine.digests[name].block_size
        figures = [
            sum(
                self.cycles[cipher][mix] / int(blocks or 1)
                for mix, _, blocks in (term.partition("/") for term in terms.split())
            )
            for terms in sums
        ]
        return " to ".join(f"{cycles / block_size:.2f}" for cycles in figures) or "-"

    def table_3(self) -> Table:
        rows = []
        for name in sorted(PAPER, key=lambda name: self.timings[self.machine.ours(name)].cycles):
            timing = self.timings[self.machine.ours(name)]
            path, work = CONSTRUCTIONS[name]
            cycles, bound = max(
                (path_cycles(path, self.cycles["latency"]), "path"),
                (port_cycles(work, self.cycles["issue"]), "ports"),
            )
            floor = cycles / self.machine.digests[name].block_size
            rows.append(
                [
                    name,
                    self.machine.digests[name].standing,
                    f"{PAPER[name][0]:.2f}",
                    self.prediction(name),
                    f"{timing.cycles_a_byte:.2f}",
                    f"{floor:.2f} ({bound})",
                    f"{timing.cycles_a_byte / floor - 1:.0%}",
                    f"{timing.speed_over(self.timings[self.machine.peer_of(name)]):.2f}",
                ]
            )
        header = ["Paper", "Predicted", "Measured", "Floor", "Above floor", "× SHA256"]
        return Table(["Digest", "Standing", *header], rows, 2)

    def tables(self) -> list[tuple[str, Table]]:
        """With their captions. There are none without AES instructions."""
        if not self.cycles:
            return []
        return [
            (f"Table 2: x key schedules and y encryptions, on {self.backend}.", self.table_2()),
            ("Table 3: cycles a byte at 64 KiB, fastest first.", self.table_3()),
            ("The costs behind the floors.", self.operations()),
        ]

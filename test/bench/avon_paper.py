"""The experiments of Henricksen and Kiyomoto's paper on AVON."""

from collections.abc import Iterator, Sequence
from math import comb

import costs
from machine import KIB, WITHOUT_SHA_NI, Machine, Subject, output
from tables import Cell, Table, progress, size_text

LONG_MESSAGE = 64 * KIB

# The paper's Table 2, in cycles a byte on Westmere and Sandy Bridge, under OpenSSL's names.
AVON_IN_PAPER = "3.36", "2.65"
PEERS_IN_PAPER = {
    "MD5": ("5.04", "5.38"),
    "SHA1": ("7.66", "7.80"),
    "SHA3-512": ("12.14", "10.86"),
    "SHA3-256": ("-", "-"),
    "SHA512": ("12.50", "11.67"),
    "SHA256": ("-", "-"),
}
HAVE_INSTRUCTIONS = ["SHA1", "SHA256"]

# About what one core does, in each of the three kinds. The paper took 2^27 pairs.
PAIRS_A_SECOND = 1 << 16
FEWEST_PAIRS = 1 << 12


def ideal_share(total: int, at_least: int) -> float:
    """How often two random strings of `total` bytes differ in `at_least` of them."""
    return sum(comb(total, n) * 255**n / 256**total for n in range(at_least, total + 1))


def table_2(machine: Machine, size: int) -> Table:
    avon = machine.ours("AVON")
    peers = {name: Subject("openssl", name) for name in PEERS_IN_PAPER}
    usual = costs.beside(machine, peers.values(), avon, size)
    hidden = costs.beside(
        machine, map(peers.__getitem__, HAVE_INSTRUCTIONS), avon, size, WITHOUT_SHA_NI
    )

    def row(title: str, in_paper: Sequence[str], cost: costs.Cost) -> list[Cell]:
        return [title, *in_paper, cost.a_byte, usual[avon].times(cost)]

    rows = [row(f"AVON on {usual[avon].label}", AVON_IN_PAPER, usual[avon])]
    for name, in_paper in PEERS_IN_PAPER.items():
        if name in HAVE_INSTRUCTIONS:
            rows.append(row(f"{name} without SHA instructions", in_paper, hidden[peers[name]]))
            rows.append(row(name, ["-", "-"], usual[peers[name]]))
        else:
            rows.append(row(name, in_paper, usual[peers[name]]))
    return Table(["Digest", "Westmere", "Sandy Bridge", "Measured", "AVON is × it"], rows)


def diffusion(machine: Machine) -> tuple[str, Table]:
    """With its caption."""
    pairs = max(FEWEST_PAIRS, int(PAIRS_A_SECOND * machine.seconds))
    program = machine.compile("bench_diffusion")
    progress("Measuring AVON's diffusion")
    rows = [
        [kind, f"{float(most_bytes):.1%}", fewest_sboxes, f"{float(most_sboxes):.1%}"]
        for kind, most_bytes, fewest_sboxes, most_sboxes in (
            line.split(",") for line in output(program, pairs).splitlines()
        )
    ]
    rows.append(["The paper's claim", "98%", "35", "99% of random"])
    rows.append(
        ["By chance alone", f"{ideal_share(48, 47):.1%}", "-", f"{ideal_share(168, 166):.1%}"]
    )
    header = ["Difference", "47+ of 48 bytes differ", "Fewest active S-boxes", "166+ of 168 active"]
    return f"section 5.1: diffusion, on {pairs:,} pairs of inputs of each kind.", Table(
        header, rows
    )


def tables(machine: Machine, sizes: Sequence[int]) -> Iterator[tuple[str, Table]]:
    for size in sizes or [LONG_MESSAGE]:
        yield f"Table 2: cycles a byte at {size_text(size)}.", table_2(machine, size)
    yield diffusion(machine)

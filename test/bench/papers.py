"""The four papers whose experiments --paper repeats, and how their tables are printed."""

import csv
import sys
from collections.abc import Callable, Iterable, Sequence
from textwrap import fill
from typing import NamedTuple

import avon_paper
import experiments
import sha2_papers
from costs import PATIENCE
from interval import FEWEST_PAIRS, NOISY, Interval
from machine import Machine
from tables import Table


class Paper(NamedTuple):
    """`tables` takes the sizes that --size gave, if any, and gives each table with its caption."""

    authors: str
    title: str
    tables: Callable[[Machine, Sequence[int]], Iterable[tuple[str, Table]]]
    notes: str


PAPERS = {
    "aes": Paper(
        "Bos, Özen and Stam",
        "Efficient Hashing using the AES Instruction Set",
        experiments.tables,
        "The authors measured Westmere, which has no SHA instructions. In Table 2 each run feeds "
        "the next, as in a hash. Table 3 predicts a chain from those rows, and so leaves out "
        "XORs, field arithmetic and the packing of keys. A floor is the longer of the critical "
        "path and the busiest ports' time, with nothing spilled, and without the padding or the "
        "calls.",
    ),
    "avon": Paper(
        "Henricksen and Kiyomoto",
        "AVON: A Fast Hash Function for Intel SIMD Architectures",
        avon_paper.tables,
        "The paper's Keccak is from before SHA-3 was fixed, and is said to give 512 bits.",
    ),
    "scheduling": Paper(
        "Gueron and Krasnov",
        "Parallelizing message schedules to accelerate the computations of hash functions",
        sha2_papers.scheduling_tables,
        "The authors gained up to 31% over the OpenSSL of 2012. Today's vectorises its own "
        "schedule, so the baseline here is our scalar code. Counting instructions needs Linux, "
        "and permission to use ptrace.",
    ),
    "lanes": Paper(
        "Gueron",
        "A j-Lanes Tree Hashing Mode and j-Lanes SHA-256",
        sha2_papers.lanes_tables,
        "The author measured Ivy Bridge, which has no SHA instructions. A short message's floor "
        "is the inner digest of the joined digests, plus the stripes of padding at a long "
        "message's speed.",
    ),
}

LEGEND = (
    "A figure is followed by its 99% interval, from samples that had the core to themselves. ±? "
    f"means that there were fewer than {FEWEST_PAIRS} of those, or that the interval is as wide as "
    f"the figure. A table is sampled until it is settled within ±{NOISY:.0%}, or for {PATIENCE} "
    "times --seconds."
)
WIDTH = 100


def count_unsettled(table: Table) -> int:
    return sum(isinstance(cell, Interval) and cell.is_noisy for row in table.rows for cell in row)


def print_papers(
    machine: Machine, names: Sequence[str], sizes: Sequence[int], as_csv: bool
) -> None:
    """The tables differ in their columns, so CSV has a line for each cell."""
    remarks = sys.stderr if as_csv else sys.stdout
    writer = csv.writer(sys.stdout, lineterminator="\n")
    if as_csv:
        writer.writerow(["cpu", "table", "row", "column", "value"])
    for paper in map(PAPERS.__getitem__, dict.fromkeys(names or PAPERS)):
        print(f"\n== {paper.authors}: {paper.title}", file=remarks)
        for title, table in paper.tables(machine, sizes):
            caption = f"{paper.authors}, {title}"
            if as_csv:
                writer.writerows(
                    [machine.cpu, caption, name, column, str(cell).partition(" ±")[0].rstrip()]
                    for name, *cells in table.rows
                    for column, cell in zip(table.header[1:], cells)
                )
            else:
                table.show(caption)
            if unsettled := count_unsettled(table):
                print(
                    f"Not settled: {unsettled} of these are wider than ±{NOISY:.0%}.", file=remarks
                )
        print("", fill(paper.notes, WIDTH), sep="\n", file=remarks)
    print("", fill(LEGEND, WIDTH), sep="\n", file=remarks)

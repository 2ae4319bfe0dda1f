"""Digests beside their peers, at one size of message after another."""

import csv
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from machine import Machine, Subject, Timing, progress
from tables import Table, size_text

Race = Mapping[Subject, Timing]


class Row(NamedTuple):
    """A line of CSV."""

    cpu: str
    digest: str
    source: str
    backend: str
    bytes: str
    mb_per_s: str
    cycles_per_byte: str
    peer: str
    ratio: str
    spread: str


def race_with_peers(
    machine: Machine, subjects: Sequence[Subject], size: int, share: float = 1
) -> Race:
    progress(f"Timing {size_text(size)}")
    peers = [peer for subject in subjects for peer in machine.peers_of(subject.name, size)]
    race = machine.race([*machine.peers(), *peers, *subjects], size, share=share)
    progress("")
    return race


def source_text(subject: Subject) -> str:
    if subject.source == "aeshash" and subject.chunk:
        return f"aeshash in updates of {size_text(subject.chunk)}"
    return "policy" if subject.variant == "policy" else subject.source


def rows_of(machine: Machine, race: Race, size: int) -> list[Row]:
    """A row for each subject and each of its peers."""
    return [
        Row(
            machine.cpu,
            subject.title,
            source_text(subject),
            timing.label,
            str(size),
            f"{timing.megabytes_a_second:.1f}",
            f"{timing.cycles_a_byte:.3f}",
            peer.title,
            f"{timing.speed_over(race[peer]):.3f}",
            f"{timing.spread:.3f}",
        )
        for subject, timing in race.items()
        for peer in (
            machine.peers_of(subject.name, size)
            if subject.source in ("aeshash", "core")
            else [machine.peer_of(subject.name if subject.source == "ipsec" else "")]
        )
    ]


def backend_text(row: Row) -> str:
    if row.source == "policy":
        return f"chosen: {row.backend}"
    return row.source if row.backend == "-" else row.backend


def print_table(rows: Iterable[Row], size: int) -> None:
    header = [size_text(size), "Back end", "Peer", "MB/s", "c/B", "× peer", "Spread"]
    cells = [
        [row.digest, backend_text(row), row.peer, row.mb_per_s, row.cycles_per_byte, row.ratio]
        + [f"{float(row.spread):.0%}"]
        for row in rows
    ]
    print(f"\n{Table(header, cells, 3).plain()}", flush=True)


def start_output(as_csv: bool) -> Callable[[Iterable[Row], int], None]:
    """Returns what prints the rows of one size."""
    if not as_csv:
        return print_table
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(Row._fields)
    return lambda rows, _: writer.writerows(rows)


def print_sizes(
    machine: Machine, subjects: Sequence[Subject], sizes: Sequence[int], as_csv: bool
) -> dict[int, Race]:
    print_rows = start_output(as_csv)
    races = {}
    for size in sizes:
        races[size] = race_with_peers(machine, subjects, size)
        print_rows(rows_of(machine, races[size], size), size)
    return races

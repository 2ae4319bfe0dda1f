"""Times aeshash's digests through EVP, interleaved with their peers."""

import argparse
import csv
import re
import sys
from collections.abc import Sequence
from fnmatch import fnmatchcase
from math import isfinite
from pathlib import Path

import diffusion
import page
from experiments import Experiments
from machine import Machine, Subject, progress
from tables import Table, size_text

DEFAULT_SIZES = [16, 64, 256, 1 << 10, 1 << 12, 1 << 14, 1 << 16, 1 << 20, 1 << 28]
CSV_HEADER = "cpu digest source backend bytes mb_per_s cycles_per_byte peer ratio spread"


def size(text: str) -> int:
    match = re.fullmatch(r"([1-9]\d*) ?(?:([KMG])i?)?B?", text, re.IGNORECASE)
    if not match:
        raise argparse.ArgumentTypeError(f"{text!r} is not a size such as 64, 16K or 1M")
    return int(match[1]) << 10 * " KMG".index((match[2] or " ").upper())


def seconds(text: str) -> float:
    if not (isfinite(float(text)) and float(text) >= 0):
        raise ValueError(text)
    return float(text)


def argument_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    add = parser.add_argument
    add("digests", nargs="*", metavar="DIGEST", help="a name, or a pattern such as '*LANES'")
    add("--size", type=size, action="append", help="such as 64, 16K or 1M; may be repeated")
    add("--seconds", type=seconds, default=5.0, help="time for each size (default: 5)")
    add("--all-backends", action="store_true", help="every back end that this CPU can run")
    add("--csv", action="store_true", help="print CSV instead of tables")
    mode = parser.add_mutually_exclusive_group().add_argument
    mode("--paper", action="store_true", help="Tables 2 and 3 of Bos, Özen and Stam's paper")
    mode("--update-docs", action="store_true", help="rewrite this CPU's part of the docs")
    add("--cpu", metavar="NAME", help="what to call this CPU")
    add("--build", type=Path, required=True, help=argparse.SUPPRESS)
    return parser


def subjects_of(machine: Machine, names: Sequence[str], all_backends: bool) -> list[Subject]:
    """EVP cannot choose a back end, so all of them are timed through the internal library."""
    if all_backends:
        return [Subject("core", n, b) for n in names for b in machine.digests[n].backends]
    return [machine.ours(name) for name in names]


def measure(machine: Machine, subjects: Sequence[Subject], message_size: int) -> list[list[str]]:
    """Rows of CSV_HEADER."""
    race = machine.race([*machine.peers(), *subjects], message_size)
    rows = []
    for subject, timing in race.items():
        peer = machine.peer_of(subject.name if subject in subjects else "")
        rows.append(
            [
                *(machine.cpu, subject.name, subject.source, timing.label, str(message_size)),
                *(f"{timing.megabytes_a_second:.1f}", f"{timing.cycles_a_byte:.3f}"),
                *(peer.name, f"{timing.speed_over(race[peer]):.3f}", f"{timing.spread:.3f}"),
            ]
        )
    return rows


def print_sizes(
    machine: Machine, subjects: Sequence[Subject], sizes: Sequence[int], as_csv: bool
) -> None:
    writer = csv.writer(sys.stdout, lineterminator="\n")
    if as_csv:
        writer.writerow(CSV_HEADER.split())
    for number, message_size in enumerate(sizes, 1):
        progress(f"[{number}/{len(sizes)}] Timing {size_text(message_size)}")
        rows = measure(machine, subjects, message_size)
        progress("")
        if as_csv:
            writer.writerows(rows)
            continue
        header = [size_text(message_size), "Back end", "Peer", "MB/s", "c/B", "× peer", "Spread"]
        cells = [
            [name, source if backend == "-" else backend, peer, speed, cycles, ratio]
            + [f"{float(spread):.0%}"]
            for _, name, source, backend, _, speed, cycles, peer, ratio, spread in rows
        ]
        print(f"\n{Table(header, cells, 3).plain()}", flush=True)


def print_paper(machine: Machine) -> None:
    tables = Experiments(machine).tables()
    progress("")
    if not tables:
        sys.exit("The paper's experiments need AES instructions.")
    for caption, table in [*tables, diffusion.table(machine)]:
        print(f"\n{caption}\n{table.plain()}")


def main() -> None:
    parser = argument_parser()
    options = parser.parse_args()
    if (options.paper or options.update_docs) and (
        options.digests or options.size or options.all_backends or options.csv
    ):
        parser.error("--paper and --update-docs take only --seconds and --cpu")

    machine = Machine(options.build.resolve(), options.seconds)
    machine.cpu = options.cpu or machine.cpu
    names = []
    for pattern in options.digests or ["*"]:
        matches = [name for name in machine.digests if fnmatchcase(name, pattern.upper())]
        if not matches:
            parser.error(f"no digest matches {pattern!r}; there are {', '.join(machine.digests)}")
        names += matches

    progress("")
    print(machine.describe(), file=sys.stderr if options.csv else sys.stdout)
    if not machine.blake3:
        print("BLAKE3 is left out; Debian has it in librust-blake3-dev.", file=sys.stderr)
    if options.update_docs:
        page.update(Path(__file__).resolve().parents[2] / "docs", machine)
        progress("")
    elif options.paper:
        print_paper(machine)
    else:
        # Bitsliced AES would take minutes over 256 MiB.
        sizes = options.size or (DEFAULT_SIZES[:-1] if options.all_backends else DEFAULT_SIZES)
        print_sizes(machine, subjects_of(machine, names, options.all_backends), sizes, options.csv)


if __name__ == "__main__":
    main()

"""Times aeshash beside its peers. By default, that is each algorithm through EVP."""

import argparse
import re
import sys
from fnmatch import fnmatchcase
from math import isfinite
from pathlib import Path

import against
import batches
import goals
import many
import nginx
import noise
import openssl_speed
import package
import page
import papers
import policy
import switch
from machine import ROOT, Machine
from sizes import print_sizes, print_table, start_csv

import files

DEFAULT_SIZES = [16, 64, 256, 1 << 10, 1 << 12, 1 << 14, 1 << 16, 1 << 20, 1 << 28]

# What each mode takes besides --seconds and --cpu.
MODES = {
    "paper": ["size", "csv"],
    "openssl_speed": ["digests"],
    "update_docs": [],
    "goals": [],
    "switch": [],
    "nginx": [],
    "files": [],
    "python": [],
    "batches": ["digests"],
    "many": ["digests", "size", "count"],
    "noise": ["digests", "size"],
    "against": ["digests", "size"],
}


def size(text: str) -> int:
    match = re.fullmatch(r"([1-9]\d*) ?(?:([KMG])i?)?B?", text, re.IGNORECASE)
    if not match:
        raise argparse.ArgumentTypeError(f"{text!r} is not a size such as 64, 16K or 1M")
    return int(match[1]) << 10 * " KMG".index((match[2] or " ").upper())


def count(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def seconds(text: str) -> float:
    if not (isfinite(float(text)) and float(text) >= 0):
        raise ValueError(text)
    return float(text)


def existing_file(text: str) -> Path:
    if not Path(text).is_file():
        raise argparse.ArgumentTypeError(f"there is no file {text}")
    return Path(text)


def argument_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    add = parser.add_argument
    add("digests", nargs="*", metavar="DIGEST", help="a name, or a pattern such as '*LANES'")
    add("--size", type=size, action="append", help="such as 64, 16K or 1M; may be repeated")
    add("--count", type=count, action="append", help="of messages in a batch; may be repeated")
    add("--seconds", type=seconds, default=5.0, help="the most time for each size (default: 5)")
    add("--all-backends", action="store_true", help="every back end, and a verdict on the choice")
    add("--csv", action="store_true", help="print CSV instead of tables")
    add("--intervals", action="store_true", help="add each ratio's interval to the CSV")
    mode = parser.add_mutually_exclusive_group().add_argument
    mode("--paper", nargs="*", choices=papers.PAPERS, help="all or some papers' experiments")
    mode("--openssl-speed", action="store_true", help="the trees and more, by `openssl speed`")
    mode("--batches", action="store_true", help="the library on four typical batches")
    mode("--many", action="store_true", help="the library on 1 to 33 messages at once")
    mode("--switch", action="store_true", help="HMAC, HKDF and TLS, with the switch and without")
    mode("--nginx", action="store_true", help="the CPU time of a connection to nginx on loopback")
    mode("--goals", nargs="*", choices=goals.GROUPS, help="all or some groups of speed-goals.txt")
    mode("--files", nargs="*", choices=files.SETS, help="aeshashsum, on all or some sets of files")
    mode("--python", nargs="*", choices=package.GROUPS, help="all or some of the work in Python")
    mode("--against", type=existing_file, metavar="FILE", help="race another build of the module")
    mode("--noise", action="store_true", help="a digest against itself, on a core that is troubled")
    mode("--update-docs", action="store_true", help="this CPU's figures, into the docs")
    add("--cpu", metavar="NAME", help="what to call this CPU")
    add("--build", type=Path, required=True, help=argparse.SUPPRESS)
    return parser


def check_options(parser: argparse.ArgumentParser, options: argparse.Namespace) -> None:
    def spelling(name: str) -> str:
        return "DIGEST" if name == "digests" else "--" + name.replace("_", "-")

    for mode, takes in MODES.items():
        for name in "digests", "size", "count", "all_backends", "csv", "intervals":
            is_mode = getattr(options, mode) not in (None, False)
            if is_mode and getattr(options, name) and name not in takes:
                parser.error(f"{spelling(mode)} does not take {spelling(name)}")
    if options.count and not (options.many or options.all_backends):
        parser.error("--count needs --many or --all-backends")


def matching(parser: argparse.ArgumentParser, patterns: list[str], known: list[str]) -> list[str]:
    names = []
    for pattern in patterns:
        matches = [name for name in known if fnmatchcase(name, pattern.upper())]
        if not matches:
            parser.error(f"no digest matches {pattern!r}; there are {', '.join(known)}")
        names += matches
    return list(dict.fromkeys(names))


def main() -> None:
    parser = argument_parser()
    options = parser.parse_args()
    check_options(parser, options)

    machine = Machine(options.build.resolve(), options.seconds)
    machine.cpu = options.cpu or machine.cpu
    counts = options.count or many.COUNTS
    if options.many or options.batches:
        default = many.DIGESTS[:1] if options.many else many.DIGESTS
        names = matching(parser, options.digests or default, many.DIGESTS)
    else:
        default = openssl_speed.DIGESTS if options.openssl_speed else ["*"]
        patterns = options.digests or (noise.DIGESTS if options.noise else default)
        names = matching(parser, patterns, list(machine.digests))

    remarks = sys.stderr if options.csv else sys.stdout
    print(machine.describe(), file=remarks)
    if options.update_docs:
        page.update(ROOT / "docs", machine)
    elif options.paper is not None:
        papers.print_papers(machine, options.paper, options.size or [], options.csv)
    elif options.openssl_speed:
        openssl_speed.print_table(machine, names)
    elif options.batches:
        batches.print_tables(machine, names)
    elif options.many:
        many.print_tables(machine, names, options.size or many.SIZES, counts)
    elif options.goals is not None:
        goals.print_goals(machine, options.goals)
    elif options.switch:
        switch.print_table(machine)
    elif options.nginx:
        nginx.print_table(machine)
    elif options.files is not None:
        files.print_sets(machine, options.files)
    elif options.python is not None:
        package.print_table(machine, options.python)
    elif options.against:
        against.print_tables(machine, options.against, names, options.size or against.SIZES)
    elif options.noise:
        sys.exit(0 if noise.check(machine, names, options.size or noise.SIZES) else 1)
    else:
        print_rows = start_csv(options.intervals) if options.csv else print_table
        if options.all_backends:
            # Bitsliced AES would take minutes over 256 MiB.
            sizes = options.size or DEFAULT_SIZES[:-1]
            findings = policy.check_digests(machine, names, sizes, print_rows)
            sizes = options.size or policy.BATCH_SIZES
            findings += policy.check_batches(machine, names, sizes, counts, remarks)
            sys.exit(0 if policy.conclude(findings, remarks) else 1)
        subjects = [machine.ours(name) for name in names]
        print_sizes(machine, subjects, options.size or DEFAULT_SIZES, print_rows)


if __name__ == "__main__":
    main()

"""Whether the policy's choice is the fastest on this CPU, for scripts/bench --all-backends."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, TextIO

from interval import MISSED, TOO_NOISY
from machine import KIB, Backend, Machine, Pair, Subject, progress
from sizes import Printer, Row, print_sizes
from tables import size_text

TOLERANCE = 0.05
LONG_CALL = 64 * KIB

# A first race is brief, so a choice that seems this near to losing gets a race of its own.
SUSPECT = 1 - TOLERANCE / 2


class Finding(NamedTuple):
    is_loss: bool
    text: str


def is_barred(design: str, backend: Backend, shape: str, call_size: int) -> bool:
    """On Skylake-SP, 512 bits slow the host's own code, which no timing here shows."""
    gains_little = shape == "stream" or call_size < LONG_CALL
    return design == "Skylake-SP" and backend.vector_bytes == 64 and gains_little


def judge(machine: Machine, suspects: Mapping[Pair, str], size: int) -> list[Finding]:
    """Races each choice beside its rival. Each case is named once, with its surest, worst loss."""
    if not suspects:
        return []
    progress(f"Timing {len(suspects)} back ends again at {size_text(size)}")
    results = machine.race(suspects, size, bars=dict.fromkeys(suspects, 1 - TOLERANCE))
    progress("")
    findings = []
    for case in dict.fromkeys(suspects.values()):
        pairs = [pair for pair in suspects if suspects[pair] == case]
        chosen, rival = min(pairs, key=lambda p: (results.ratios[p].high, results.ratios[p].value))
        ratio = results.ratios[chosen, rival]
        choice = f"{case}: the chosen {results.timings[chosen].label}"
        if ratio.verdict(1 - TOLERANCE) == MISSED:
            text = f"{choice} is {1 - ratio.value:.0%} behind {rival.variant}."
            findings.append(Finding(True, text))
        elif any(results.ratios[pair].verdict(1 - TOLERANCE) == TOO_NOISY for pair in pairs):
            text = f"{choice} is {ratio} of {rival.variant}, which is {TOO_NOISY} for a verdict."
            findings.append(Finding(False, text))
    return findings


def suspects_among(machine: Machine, rows: Iterable[Row], size: int) -> dict[Pair, str]:
    """All of a digest's back ends were raced beside the same peer."""
    ratios = {
        (row.digest, "policy" if row.source == "policy" else row.backend): float(row.ratio)
        for row in rows
        if row.source in ("policy", "core")
        and (row.bytes, row.peer) == (str(size), machine.peer_of(row.digest).title)
    }
    return {
        (Subject("core", name, "policy"), Subject("core", name, backend.name)): (
            f"{name} at {size_text(size)}"
        )
        for name, digest in machine.digests.items()
        for backend in digest.backends
        if (name, "policy") in ratios
        and ratios[name, "policy"] < SUSPECT * ratios[name, backend.name]
        and not is_barred(machine.design, backend, digest.shape, size)
    }


def check(
    machine: Machine, names: Sequence[str], sizes: Sequence[int], print_rows: Printer, out: TextIO
) -> bool:
    """EVP cannot choose a back end, so all of them are timed through the internal library."""
    subjects = [
        Subject("core", name, variant)
        for name in names
        for variant in ["policy", *(backend.name for backend in machine.digests[name].backends)]
    ]
    rows = print_sizes(machine, subjects, sizes, print_rows)
    findings = [
        finding
        for size in sizes
        for finding in judge(machine, suspects_among(machine, rows, size), size)
    ]
    passed = not any(finding.is_loss for finding in findings)
    print(
        "",
        *(finding.text for finding in sorted(findings, key=lambda f: f.is_loss)),
        sep="\n",
        file=out,
    )
    if passed:
        print(
            f"No chosen back end is shown to be more than {TOLERANCE:.0%} behind another.", file=out
        )
    return passed

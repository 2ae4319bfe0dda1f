"""The experiments of Gueron and Krasnov's paper on scheduling, and of Gueron's on j lanes."""

import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from typing import Optional

import costs
from interval import exactly
from machine import KIB, MIB, WITHOUT_SHA_NI, Backend, Machine, Subject, openssl_peer
from tables import Cell, Table, size_text

WORD_SIZES = {"SHA256-SMS": 4, "SHA512-SMS": 8}
COUNTED_SIZE = 512
BASELINE = Backend("one-schedule", "", 0)

# The first length of each ends in a block of padding because its last block has no room.
SHORT_SIZES = {
    "SHA256-SMS": [56, 64, 128, 256, 512, KIB, 2 * KIB],
    "SHA512-SMS": [112, 128, 256, 512, KIB, 2 * KIB],
}


# The sizes of the papers' figures: those of `openssl speed`, and Gueron's 2 KiB to 1 MiB.
SCHEDULING_SIZES = [16, 64, 256, KIB, 8 * KIB, 16 * KIB]
LANES_SIZES = [2 * KIB, 4 * KIB, 8 * KIB, 32 * KIB, 128 * KIB, MIB]
LANES_TREES = ["SHA256-4LANES", "SHA256-8LANES", "SHA256-16LANES"]
LANES_MESSAGE = 8 * KIB

# Each tree's joined digests, its stripe, and how many stripes end a message of SHORTEST bytes.
# Where that fills a lane's block, padding takes a second, and AVON squeezes with a third.
SHORTEST = 16
TREES = {
    "SHA256-4LANES": (128, 256, 1),
    "SHA256-8LANES": (256, 512, 1),
    "SHA256-16LANES": (512, KIB, 1),
    "SHA512-4LANES": (256, 512, 1),
    "SHA512-8LANES": (512, KIB, 1),
    "DM-RIJNDAEL256-16LANES": (512, 512, 1),
    "HIROSE-DBL-16LANES": (512, 256, 2),
    "MJH-DOUBLE-16LANES": (512, 512, 1),
    "AVON-16LANES": (512, 256, 3),
}


def schedules(backend: Backend, word_size: int) -> int:
    """Only one source gives each block a word of the vector. Others use it within one block."""
    return max(1, backend.vector_bytes // word_size) if backend.source_file == "sha2_sms.c" else 1


def instructions(machine: Machine, name: str, backends: Sequence[Backend]) -> list[int]:
    """Empty where the system does not let a process trace its child."""
    if sys.platform != "linux":
        return []
    command = [str(machine.compile("bench_steps")), name, str(COUNTED_SIZE)]
    command += [backend.name for backend in backends]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        print(f"Instructions are not counted. {result.stderr}", end="", file=sys.stderr)
        return []
    return list(map(int, result.stdout.split()))


def sweep(
    machine: Machine,
    subjects: Mapping[str, Subject],
    sizes: Sequence[int],
    environment: Optional[Mapping[str, str]] = None,
) -> Table:
    """Each subject's speed as a multiple of OpenSSL's SHA-2, under that peer's cycles a byte."""
    sizes = list(dict.fromkeys(sizes))
    peer_of = {subject: openssl_peer(subject.name) for subject in subjects.values()}
    pairs = [(a.of_size(n), b.of_size(n)) for a, b in peer_of.items() for n in sizes]
    found = costs.measure(machine, pairs, environment)
    rows: dict[str, list[Cell]] = {}
    for title, subject in subjects.items():
        peer = peer_of[subject]
        rows[f"OpenSSL's {peer.name}, in c/B"] = [found[peer.of_size(n)].a_byte for n in sizes]
        rows[title] = [found[subject.of_size(n)].speed for n in sizes]
    return Table(["Digest", *map(size_text, sizes)], [[title, *row] for title, row in rows.items()])


def scheduling(machine: Machine) -> Table:
    rows: list[Sequence[Cell]] = []
    for name, word_size in WORD_SIZES.items():
        backends = [BASELINE, *(b for b in machine.digests[name].backends if b.vector_bytes)]
        backends.sort(key=lambda backend: schedules(backend, word_size))
        counts = instructions(machine, name, backends)
        kernels = [Subject("core", name, backend.name) for backend in backends]
        found = costs.beside(machine, kernels, openssl_peer(name), 64 * KIB, WITHOUT_SHA_NI)
        for i, (backend, kernel) in enumerate(zip(backends, kernels)):
            cost = found[kernel]
            saved = [str(counts[i]), f"{1 - counts[i] / counts[0]:.0%}"] if counts else ["-", "-"]
            over_first = cost.times(found[kernels[0]]) if i else exactly(1)
            title = [f"{name} on {cost.label}", str(schedules(backend, word_size))]
            rows.append([*title, *saved, f"{cost.a_byte.value:.2f}", over_first, cost.speed])
    rows.append(["The paper's SHA-256, over its OpenSSL", "8", "-", "21%", "-", "-", "-"])
    header = ["Schedules", "Instructions", "Saved", "c/B", "× the first", "× OpenSSL"]
    return Table(["Kernel", *header], rows)


def padding(machine: Machine) -> Table:
    pairs = {
        f"{name}, {size_text(size)}": (
            Subject("core", name, "policy").of_size(size),
            Subject("core", name, "unexpanded").of_size(size),
        )
        for name, sizes in SHORT_SIZES.items()
        for size in sizes
    }
    found = costs.measure(machine, pairs.values())
    rows: list[Sequence[Cell]] = []
    for title, (expanded, _) in pairs.items():
        cost = found[expanded]
        cycles = [f"{cost.peer_cycles.value:.0f}", f"{cost.cycles.value:.0f}"]
        rows.append([title, cost.label, *cycles, f"{1 - 1 / cost.speed.value:.1%}", cost.speed])
    rows.append(["The paper's SHA-256, 64 B", "-", "-", "-", "30%", "-"])
    rows.append(["The paper's SHA-256, 2 KiB", "-", "-", "-", "2%", "-"])
    return Table(["Message", "Back end", "Without", "With", "Saved", "× without"], rows, 2)


def scheduling_tables(machine: Machine, sizes: Sequence[int]) -> Iterator[tuple[str, Table]]:
    subjects = {}
    for name in WORD_SIZES:
        subjects[f"{name}, one scalar schedule"] = Subject("core", name, BASELINE.name)
        subjects[name] = Subject("core", name, "policy")
    yield (
        "Figures 3 and 4: speed by size, × OpenSSL's without SHA instructions.",
        sweep(machine, subjects, sizes or SCHEDULING_SIZES, WITHOUT_SHA_NI),
    )
    counted = f"instructions for {COUNTED_SIZE} bytes, and speed at 64 KiB"
    yield f"Figure 5: {counted}, without SHA instructions.", scheduling(machine)
    yield "Figure 6: cycles without and with the pre-expanded padding.", padding(machine)


def serial_lanes(machine: Machine) -> Table:
    openssl = openssl_peer("SHA256")
    subjects = [Subject("core", "SHA2-256", "policy")] + [
        Subject("core", name, variant)
        for variant in ("serial-lanes", "policy")
        for name in LANES_TREES
    ]
    rows: list[list[Cell]] = [
        [f"{subject.name} on {cost.label}", cost.a_byte, cost.speed]
        for subject, cost in costs.beside(machine, subjects, openssl, LANES_MESSAGE).items()
    ]
    rows[0][0] = "OpenSSL's SHA256"
    rows.append(["The paper's 4 lanes on OpenSSL", "13.57", "0.95"])
    rows.append(["The paper's 4 lanes on AVX", "-", "2.45"])
    return Table(["Digest", "c/B", "× OpenSSL"], rows)


def short_messages(machine: Machine) -> Table:
    """Each tree at the shortest size and at 16 KiB, beside what bounds it there."""
    races = {}
    for name, (joined, _, _) in TREES.items():
        tree, inner = machine.ours(name), machine.ours(str(machine.digests[name].inner))
        races[name] = [
            (tree.of_size(SHORTEST), inner.of_size(joined)),
            (tree.of_size(16 * KIB), tree.of_size(MIB)),
        ]
    found = costs.measure(machine, [pair for pairs in races.values() for pair in pairs])
    rows: list[Sequence[Cell]] = []
    for name, (_, stripe, stripes) in TREES.items():
        (short, root), (middle, long) = ((found[a], found[b]) for a, b in races[name])
        padding = stripes * stripe * long.a_byte.value
        floor = root.cycles.value + padding
        cycles = [f"{n:.0f}" for n in (short.cycles.value, root.cycles.value, padding)]
        over_floor = exactly(root.cycles.value / floor) / short.speed
        rows.append([name, *cycles, over_floor, middle.speed / exactly(MIB / middle.size)])
    header = [size_text(SHORTEST), "Root", "Stripes", "× floor", "Speed at 16 KiB ÷ 1 MiB"]
    return Table(["Digest", *header], rows)


def lanes_tables(machine: Machine, sizes: Sequence[int]) -> Iterator[tuple[str, Table]]:
    yield (
        f"Figure 1: lanes on serial SHA-256 and side by side, at {size_text(LANES_MESSAGE)}.",
        serial_lanes(machine),
    )
    for title, disabled, environment in ("with", "-", None), ("without", "sha2", WITHOUT_SHA_NI):
        trees = {name: Subject("aeshash", name, disabled) for name in LANES_TREES}
        yield (
            f"Figures 2 to 4: speed by size, × OpenSSL's, both {title} SHA instructions.",
            sweep(machine, trees, sizes or LANES_SIZES, environment),
        )
    yield "the wrapping step: cycles of every tree on short messages.", short_messages(machine)

"""The experiments of Gueron and Krasnov's paper on scheduling, and of Gueron's on j lanes."""

import subprocess
import sys
from collections.abc import Sequence

from machine import KIB, MIB, WITHOUT_SHA_NI, Backend, Machine, Subject, progress
from tables import Table, size_text

WORD_SIZES = {"SHA256-SMS": 4, "SHA512-SMS": 8}
COUNTED_SIZE = 512
BASELINE = Backend("one-schedule", "", 0)

# The first length of each ends in a block of padding because its last block has no room.
SHORT_SIZES = {
    "SHA256-SMS": [56, 64, 128, 256, 512, KIB, 2 * KIB],
    "SHA512-SMS": [112, 128, 256, 512, KIB, 2 * KIB],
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


def scheduling(machine: Machine) -> Table:
    rows = []
    for name, word_size in WORD_SIZES.items():
        backends = [BASELINE, *(b for b in machine.digests[name].backends if b.vector_bytes)]
        backends.sort(key=lambda backend: schedules(backend, word_size))
        counts = instructions(machine, name, backends)
        progress(f"Timing the schedules of {name}")
        peer = machine.peer_of(name)
        kernels = [Subject("core", name, backend.name) for backend in backends]
        race = machine.race([peer, *kernels], MIB, WITHOUT_SHA_NI, share=0.5)
        for i, (backend, kernel) in enumerate(zip(backends, kernels)):
            timing = race[kernel]
            rows.append(
                [f"{name} on {timing.label}", str(schedules(backend, word_size))]
                + ([str(counts[i]), f"{1 - counts[i] / counts[0]:.0%}"] if counts else ["-", "-"])
                + [f"{timing.cycles_a_byte:.2f}"]
                + [f"{timing.speed_over(race[other]):.2f}" for other in (kernels[0], peer)]
            )
    rows.append(["The paper's SHA-256, over its OpenSSL", "8", "-", "21%", "-", "-", "-"])
    header = ["Schedules", "Instructions", "Saved", "c/B", "× the first", "× OpenSSL"]
    return Table(["Kernel", *header], rows)


def padding(machine: Machine) -> Table:
    rows = []
    for name, sizes in SHORT_SIZES.items():
        progress(f"Timing short messages of {name}")
        subjects = [Subject("core", name, variant) for variant in ("unexpanded", "policy")]
        for size in sizes:
            plain, expanded = machine.race(subjects, size, share=0.1).values()
            rows.append(
                [f"{name}, {size_text(size)}", expanded.label, f"{plain.cycles:.0f}"]
                + [f"{expanded.cycles:.0f}", f"{1 - expanded.nanoseconds / plain.nanoseconds:.1%}"]
            )
    rows.append(["The paper's SHA-256, 64 B", "-", "-", "-", "30%"])
    rows.append(["The paper's SHA-256, 2 KiB", "-", "-", "-", "2%"])
    return Table(["Message", "Back end", "Without", "With", "Saved"], rows, 2)


def lanes(machine: Machine) -> Table:
    openssl = machine.peer_of("SHA256")
    subjects = [openssl, Subject("core", "SHA2-256", "policy")] + [
        Subject("core", f"SHA256-{count}LANES", variant)
        for variant in ("serial-lanes", "policy")
        for count in (4, 8, 16)
    ]
    progress("Timing j lanes")
    sizes = [8 * KIB, 128 * KIB]
    races = [machine.race(subjects, size, share=0.5) for size in sizes]
    rows = [
        [f"{subject.name} on {', then '.join(dict.fromkeys(r[subject].label for r in races))}"]
        + [
            f"{figure:.2f}"
            for race in races
            for figure in (race[subject].cycles_a_byte, race[subject].speed_over(race[openssl]))
        ]
        for subject in subjects
    ]
    rows[0][0] = "OpenSSL's SHA256"
    rows.append(["The paper's 4 lanes on OpenSSL", "13.57", "0.95", "-", "-"])
    rows.append(["The paper's 4 lanes on AVX", "-", "2.45", "-", "-"])
    header = [title for size in sizes for title in (f"c/B at {size_text(size)}", "× OpenSSL")]
    return Table(["Digest", *header], rows)


def tables(machine: Machine) -> list[tuple[str, Table]]:
    """With their captions."""
    counted = f"instructions for {COUNTED_SIZE} bytes, and speed at 1 MiB"
    captioned = [
        (f"Simultaneous scheduling: {counted}, with SHA-NI hidden.", scheduling(machine)),
        ("Cycles for a message, without and with the pre-expanded padding.", padding(machine)),
        ("j lanes on vectors, and on serial SHA-256 with their words gathered.", lanes(machine)),
    ]
    progress("")
    return captioned

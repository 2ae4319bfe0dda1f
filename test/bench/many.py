"""Plain SHA-2 of many messages through the core's queue, for scripts/bench --many."""

from collections.abc import Sequence
from typing import Optional

from machine import KIB, Machine, Subject, progress
from tables import Table, size_text

SIZES = [64, 256, KIB, 4 * KIB, 16 * KIB, 64 * KIB]
DIGESTS = ["SHA2-256", "SHA2-512"]

# Every count that a rule of the policy may turn on, and some that leave a few messages over.
COUNTS = [*range(1, 11), 12, 16, 17, 20, 24, 32]

# Intel's library refuses a longer message.
IPSEC_LIMIT = 65534


def table(machine: Machine, name: str, size: int) -> Table:
    def peers(count: int) -> list[Optional[Subject]]:
        return [
            Subject("core-each", name, count=count),
            machine.ipsec(name, size, count) if size <= IPSEC_LIMIT else None,
            Subject("openssl-each", name, count=count),
        ]

    queues = {Subject("queue", name, count=count): peers(count) for count in COUNTS}
    results = machine.race([(q, peer) for q, row in queues.items() for peer in row if peer], size)
    rows = [
        [str(queue.count), f"{results.timings[queue].megabytes_a_second:.0f}"]
        + [str(results.ratios[queue, peer]) if peer else "-" for peer in row]
        for queue, row in queues.items()
    ]
    header = [f"{name}, messages of {size_text(size)}", "MB/s", "× one by one", "× Intel's"]
    return Table([*header, "× OpenSSL"], rows, 0)


def print_tables(machine: Machine, names: Sequence[str], sizes: Sequence[int]) -> None:
    for name in names:
        for size in sizes:
            progress(f"Timing messages of {size_text(size)}")
            text = table(machine, name, size).plain()
            progress("")
            print(f"\n{text}", flush=True)

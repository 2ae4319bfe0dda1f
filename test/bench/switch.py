"""What the switch does for HMAC, HKDF and TLS in the system's OpenSSL: scripts/bench --switch."""

from machine import Machine, Subject
from tables import Cell, Table

# Each has a source of subjects.h, a digest and a size.
WORK = {
    "HMAC-SHA256 of 200 bytes": ("hmac", "SHA256", 200),
    "One key from HKDF-SHA256": ("hkdf", "SHA256", 32),
    "A TLS 1.3 server's full handshake": ("tls13", "SHA384", 0),
    "A TLS 1.3 server's resumed handshake": ("tls13-resumed", "SHA384", 0),
}


def print_table(machine: Machine) -> None:
    rows: list[list[Cell]] = []
    for work, (source, digest, size) in WORK.items():
        pair = Subject(source, digest), Subject(f"openssl-{source}", digest)
        timings, ratios = machine.race([pair], size)
        times = [f"{timings[subject].nanoseconds / 1e3:.2f}" for subject in reversed(pair)]
        rows.append([work, timings[pair[0]].label, *times, ratios[pair]])
    Table(["Work", "Provider", "µs alone", "µs with the switch", "× OpenSSL"], rows, 2).show()

"""nginx's CPU time for a connection, with the switch and without: scripts/bench --nginx.

Two servers take turns at a client on loopback. A time is the worker's, in the kernel too.
"""

import socket
import ssl
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack
from os import devnull
from pathlib import Path
from shutil import copytree
from statistics import median
from tempfile import TemporaryDirectory
from typing import Optional

from interval import Interval, median_of
from machine import Machine, output
from race import environment_with
from servers import NGINX, REPLY, REQUEST, running
from tables import Cell, Table

MOST_PAIRS = 2000  # Each closed connection holds a port for a minute.
VERSIONS = {"TLS 1.3": ssl.TLSVersion.TLSv1_3, "TLS 1.2": ssl.TLSVersion.TLSv1_2}


def fetch(
    client: ssl.SSLContext, port: int, session: Optional[ssl.SSLSession]
) -> tuple[str, Optional[ssl.SSLSession]]:
    """Makes one request. Returns the worker's process id, and a session to resume."""
    with socket.create_connection(("127.0.0.1", port), timeout=60) as plain:
        plain.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        with client.wrap_socket(plain, server_hostname="localhost", session=session) as connection:
            connection.sendall(REQUEST.encode())
            reply = REPLY.search(b"".join(iter(connection.recv, b"")).decode())
            if not reply or connection.session_reused != bool(session):
                sys.exit("nginx did not answer, or did not resume a session")
            return reply[1], connection.session


def sampler(client: ssl.SSLContext, port: int, resumes: bool) -> Callable[[], float]:
    """Each call of the result makes a connection, and returns its microseconds."""
    worker, session = fetch(client, port, None)

    def nanoseconds_so_far() -> int:
        return int(Path("/proc", worker, "schedstat").read_text().split()[0])

    def time_one() -> float:
        start = nanoseconds_so_far()
        fetch(client, port, session if resumes else None)
        return (nanoseconds_so_far() - start) / 1e3

    return time_one


def compare(
    alone: Callable[[], float], switched: Callable[[], float], seconds: float
) -> tuple[float, float, Interval]:
    """The median times, and their ratio's interval.

    Every pair counts. Waking a process makes single times vary too much to trust the calmest few.
    """
    pairs: list[tuple[float, float]] = []
    deadline = time.monotonic() + seconds
    while not pairs or (time.monotonic() < deadline and len(pairs) < MOST_PAIRS):
        pairs.append((alone(), switched()) if len(pairs) % 2 else (switched(), alone())[::-1])
    # The kernel adds a running process's time late, so a connection may seem to have taken none.
    ratio = median_of([first / max(second, 1) for first, second in pairs])
    return median(first for first, _ in pairs), median(second for _, second in pairs), ratio


def make_certificate(folder: Path) -> None:
    request = "req -x509 -subj /CN=localhost -noenc -newkey ec -pkeyopt ec_paramgen_curve:P-256"
    output("openssl", *request.split(), "-keyout", folder / "key.pem", "-out", folder / "cert.pem")


def start_nginx(stack: ExitStack, keys: Path, configuration: str) -> int:
    """Returns the port."""
    folder = Path(stack.enter_context(TemporaryDirectory()))
    copytree(keys, folder, dirs_exist_ok=True)
    environment = environment_with({"OPENSSL_CONF": configuration})
    return stack.enter_context(running(NGINX, folder, environment))[1]


def print_table(machine: Machine) -> None:
    rows: list[list[Cell]] = []
    with ExitStack() as stack:
        keys = Path(stack.enter_context(TemporaryDirectory()))
        make_certificate(keys)
        files = devnull, str(machine.build / "aeshash-accelerate.cnf")
        ports = [start_nginx(stack, keys, file) for file in files]
        for name, version in VERSIONS.items():
            client = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
            client.maximum_version = version
            client.load_verify_locations(keys / "cert.pem")
            for kind in "full", "resumed":
                alone, switched = (sampler(client, port, kind == "resumed") for port in ports)
                *times, ratio = compare(alone, switched, machine.seconds)
                rows.append([f"{name}, {kind}", *(f"{each:.0f}" for each in times), ratio])
    Table(["Connection", "µs alone", "µs with the switch", "× OpenSSL"], rows).show()

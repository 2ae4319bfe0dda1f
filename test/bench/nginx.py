"""nginx's CPU time for a connection, with the switch and without: scripts/bench --nginx.

Two servers take turns at a client on loopback. A time is the worker's, in the kernel too.
"""

import socket
import ssl
import sys
import time
from contextlib import ExitStack
from os import devnull
from pathlib import Path
from shutil import copytree
from statistics import median
from tempfile import TemporaryDirectory
from typing import Optional

from interval import median_of
from machine import Machine, output
from race import environment_with
from servers import NGINX, REPLY, REQUEST, running
from tables import Cell, Table

CONNECTIONS_A_ROUND, MOST_ROUNDS = 20, 100
VERSIONS = {"TLS 1.3": ssl.TLSVersion.TLSv1_3, "TLS 1.2": ssl.TLSVersion.TLSv1_2}
KINDS = 2 * len(VERSIONS)  # full and resumed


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


def time_connections(client: ssl.SSLContext, ports: list[int], resumes: bool) -> list[float]:
    """Each server's median microseconds for a connection."""
    workers, sessions = zip(*(fetch(client, port, None) for port in ports))
    readings: list[list[int]] = [[] for _ in ports]
    for _ in range(CONNECTIONS_A_ROUND):
        for port, worker, session, nanoseconds in zip(ports, workers, sessions, readings):
            # By now the worker has finished with its last connection, which a client cannot see.
            nanoseconds.append(int(Path("/proc", worker, "schedstat").read_text().split()[0]))
            fetch(client, port, session if resumes else None)
    return [median(b - a for a, b in zip(each, each[1:])) / 1e3 for each in readings]


def make_certificate(folder: Path) -> None:
    request = "req -x509 -subj /CN=localhost -noenc -newkey ec -pkeyopt ec_paramgen_curve:P-256"
    output("openssl", *request.split(), "-keyout", folder / "key.pem", "-out", folder / "cert.pem")


def start_nginx(stack: ExitStack, keys: Path, configuration: str) -> int:
    """Returns the port."""
    folder = Path(stack.enter_context(TemporaryDirectory()))
    copytree(keys, folder, dirs_exist_ok=True)
    environment = environment_with({"OPENSSL_CONF": configuration})
    return stack.enter_context(running(NGINX, folder, environment))[1]


def one_round(keys: Path, configurations: list[str]) -> dict[str, dict[str, float]]:
    """The time for each kind of connection, under each configuration."""
    times = {}
    with ExitStack() as stack:
        ports = [start_nginx(stack, keys, file) for file in configurations]
        for name, version in VERSIONS.items():
            client = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
            client.maximum_version = version
            client.load_verify_locations(keys / "cert.pem")
            for kind in "full", "resumed":
                medians = time_connections(client, ports, kind == "resumed")
                times[f"{name}, {kind}"] = dict(zip(configurations, medians))
    return times


def print_table(machine: Machine) -> None:
    """Each round has new servers, since two equal processes can differ by as much as the gain."""
    alone, switched = files = [devnull, str(machine.build / "aeshash-accelerate.cnf")]
    rounds: list[dict[str, dict[str, float]]] = []
    with TemporaryDirectory() as keys:
        make_certificate(Path(keys))
        deadline = time.monotonic() + KINDS * machine.seconds
        while not rounds or (time.monotonic() < deadline and len(rounds) < MOST_ROUNDS):
            rounds.append(one_round(Path(keys), files if len(rounds) % 2 else files[::-1]))

    rows: list[list[Cell]] = []
    for kind in rounds[0]:
        samples = [times[kind] for times in rounds]
        medians = [f"{median(sample[file] for sample in samples):.0f}" for file in files]
        ratio = median_of([sample[alone] / sample[switched] for sample in samples])
        rows.append([kind, *medians, ratio])
    Table(["Connection", "µs alone", "µs with the switch", "× OpenSSL"], rows).show()

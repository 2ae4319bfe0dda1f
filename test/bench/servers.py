"""Debian's nginx and HAProxy as TLS servers on loopback, for the tests and the benchmark.

Each answers any request with its worker's process id. It inherits a socket that already listens,
so a client needs no wait, and can reach no other server.
"""

import re
import signal
import socket
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

HOSTS = Path(__file__).resolve().parents[2] / "build-hosts"
REQUEST = "GET / HTTP/1.0\r\n\r\n"
REPLY = re.compile(r"worker=(\d+)")

NGINX_CONFIGURATION = """
daemon off;
error_log stderr warn;
pid nginx.pid;
events {}
http {
    access_log off;
    client_body_temp_path temporary;
    fastcgi_temp_path temporary;
    proxy_temp_path temporary;
    scgi_temp_path temporary;
    uwsgi_temp_path temporary;
    server {
        listen 127.0.0.1:@PORT@ ssl;
        ssl_protocols TLSv1.2 TLSv1.3;
        ssl_certificate cert.pem;
        ssl_certificate_key key.pem;
        ssl_early_data on;
        return 200 "worker=$pid\\n";
    }
}
"""

HAPROXY_CONFIGURATION = """
global
    maxconn 64
    nbthread 2
frontend test
    mode http
    timeout client 60s
    bind fd@@SOCKET@ ssl crt both.pem allow-0rtt
    http-request return content-type text/plain lf-string "worker=%pid\\n"
"""


class Server(NamedTuple):
    name: str
    arguments: Sequence[str]
    configuration: str
    reload_signal: int

    @property
    def program(self) -> Path:
        """Where fetch_server in scripts/common.sh puts it."""
        return HOSTS / self.name / "usr/sbin" / self.name


NGINX = Server("nginx", ["-p", ".", "-e", "nginx.log", "-c"], NGINX_CONFIGURATION, signal.SIGHUP)
HAPROXY = Server("haproxy", ["-W", "-q", "-f"], HAPROXY_CONFIGURATION, signal.SIGUSR2)


@contextmanager
def running(
    server: Server, folder: Path, environment: Mapping[str, str]
) -> Iterator[tuple["subprocess.Popen[bytes]", int]]:
    """Gives the master process and the port. The folder must hold cert.pem and key.pem."""
    pair = [(folder / name).read_text() for name in ("cert.pem", "key.pem")]
    (folder / "both.pem").write_text("".join(pair))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port, descriptor = listener.getsockname()[1], listener.fileno()
        text = server.configuration.replace("@PORT@", str(port))
        (folder / "server.conf").write_text(text.replace("@SOCKET@", str(descriptor)))
        listener.setblocking(False)
        master = subprocess.Popen(
            [str(server.program), *server.arguments, "server.conf"],
            cwd=folder,
            env={**environment, "NGINX": f"{descriptor};"},  # nginx's list of inherited sockets
            stdin=subprocess.DEVNULL,
            pass_fds=[descriptor],
        )
        try:
            yield master, port
        finally:
            master.terminate()
            master.wait()

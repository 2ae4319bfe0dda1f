"""nginx and HAProxy with nothing changed but OPENSSL_CONF. `scripts/test hosts servers` runs this.

The clients are OpenSSL alone and GnuTLS. Each test runs with the snippet as it is shipped, and
again with witness.c, whose record must hold the secrets that the client logged.
"""

import subprocess
import sys
import time
import unittest
from pathlib import Path
from typing import NamedTuple

from support import BUILD, OPENSSL, ROOT, environment_with
from tls import TRUST, HandshakeTest, next_secret

sys.path.append(str(ROOT / "test" / "bench"))

from servers import HAPROXY, NGINX, REPLY, REQUEST, running  # noqa: E402

EARLY_PART, LATER_PART = REQUEST.splitlines(keepends=True)


class Suite(NamedTuple):
    openssl: list
    gnutls: str


def tls_1_3(bits, digest):
    suite = f"TLS_AES_{bits}_GCM_{digest}"
    return Suite(["-tls1_3", "-ciphersuites", suite], f"+VERS-TLS1.3:+AES-{bits}-GCM:+AEAD")


TLS_1_3 = [tls_1_3(128, "SHA256"), tls_1_3(256, "SHA384")]
GCM = Suite(
    ["-tls1_2", "-cipher", "ECDHE-ECDSA-AES256-GCM-SHA384"], "+VERS-TLS1.2:+AES-256-GCM:+AEAD"
)
CBC = [
    Suite(
        ["-tls1_2", "-cipher", f"ECDHE-ECDSA-AES{bits}-{digest}", *no_etm],
        f"+VERS-TLS1.2:+AES-{bits}-CBC:+{digest}{':%NO_ETM' * len(no_etm)}",
    )
    for bits, digest in [(128, "SHA256"), (256, "SHA384")]
    for no_etm in ([], ["-no_etm"])
]


class Client:
    """fetch() makes one request, and returns all that the client printed.

    With `resumes`, a full handshake comes first. `early` sends the request's first line as early
    data, and never again, so a server can answer only if it has accepted that.
    """

    def __init__(self, folder, port):
        self.folder, self.port = folder, port

    def run(self, command, request, update=None):
        """`update` has the line that asks for a key update, and the client's answer to it."""
        with subprocess.Popen(
            ["timeout", "60", *command],
            cwd=self.folder,
            env=environment_with({"SSLKEYLOGFILE": "secrets"}),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
        ) as client:
            output = ""
            if update:
                print(update[0], file=client.stdin, flush=True)
                while update[1] not in output and (line := client.stdout.readline()):
                    output += line
            # The input stays open until the server has closed the connection.
            print(request, end="", file=client.stdin, flush=True)
            output += client.stdout.read()
        if client.returncode != 0:
            raise AssertionError(output)
        return output


class OpenSsl(Client):
    resumed = "\nReused, TLS"

    def fetch(self, suite, resumes=False, early=False, updates=False):
        command = [OPENSSL, "s_client", "-connect", f"127.0.0.1:{self.port}", *suite.openssl]
        command += [*TRUST, "-keylogfile", "secrets"]
        if resumes:
            self.run([*command, "-sess_out", "session"], REQUEST)
            command += ["-sess_in", "session"]
        if early:
            return self.run([*command, "-early_data", "early"], LATER_PART)
        return self.run(command, REQUEST, updates and ("K", "KEYUPDATE"))


class GnuTls(Client):
    resumed = "This is a resumed session"

    def fetch(self, suite, resumes=False, early=False, updates=False):
        command = ["gnutls-cli", "--port", str(self.port), "127.0.0.1", "--inline-commands"]
        command += ["--x509cafile", "cert.pem", "--verify-hostname", "localhost"]
        command += ["--priority", f"NORMAL:-VERS-ALL:-CIPHER-ALL:-MAC-ALL:{suite.gnutls}"]
        if resumes:
            command += ["--resume", "--waitresumption"]
        if early:
            return self.run([*command, "--earlydata", "early"], LATER_PART)
        return self.run(command, "^rekey^\n" * updates + REQUEST)


class ServerTests:
    """Mixed into a HandshakeTest, which sets `server`."""

    def setUp(self):
        super().setUp()
        self.new_key("EC")
        self.new_certificate()
        self.write("early", EARLY_PART)

    def check_each(self, suites, check):
        """Calls check(client, suite) for each client and suite, without the witness and with it."""
        for self.is_watched in False, True:
            changes = {"OPENSSL_CONF": BUILD / "aeshash-accelerate.cnf"}
            if self.is_watched:
                changes = self.watched_switch("HMAC", "TLS13-KDF", digest="SHA2-384")
            with running(self.server, self.folder, environment_with(changes)) as (
                self.master,
                port,
            ):
                for client in OpenSsl, GnuTls:
                    for suite in suites:
                        with self.subTest(client.__name__, suite=suite, watched=self.is_watched):
                            check(client(self.folder, port), suite)

    def fetch(self, client, suite, resumes=False, early=False, updates=False):
        """Checks one request and who served it. Returns the worker's process id."""
        self.write("secrets", "")
        self.write("witnessed", "")
        output = client.fetch(suite, resumes, early, updates)
        self.assertRegex(output, REPLY)
        self.assertEqual(client.resumed in output, resumes, output)
        if self.is_watched:
            self.assert_gave_the_secrets(early)
        return REPLY.search(output)[1]

    def assert_has_the_module(self, worker):
        self.assertIn(str(BUILD / "aeshash.so"), Path("/proc", worker, "maps").read_text())

    def test_a_full_handshake(self):
        self.check_each([*TLS_1_3, GCM], lambda *how: self.assert_has_the_module(self.fetch(*how)))

    def test_a_resumed_handshake(self):
        self.check_each([*TLS_1_3, GCM], lambda *how: self.fetch(*how, resumes=True))

    def test_early_data(self):
        def check(client, suite):
            self.fetch(client, suite, resumes=True, early=True)
            self.assertIn("CLIENT_EARLY_TRAFFIC_SECRET", dict(self.secrets()))

        self.check_each(TLS_1_3, check)

    def test_a_key_update(self):
        def check(client, suite):
            self.fetch(client, suite, updates=True)
            if self.is_watched:
                for side in "CLIENT", "SERVER":
                    first = dict(self.secrets())[f"{side}_TRAFFIC_SECRET_0"]
                    self.assertIn(next_secret(first), self.derived("TLS13-KDF"))

        self.check_each(TLS_1_3, check)

    def test_cbc_with_and_without_encrypt_then_mac(self):
        self.check_each(CBC, self.fetch)

    def test_a_reload(self):
        def check(client, suite):
            old = Path("/proc", self.fetch(client, suite))
            deadline = time.monotonic() + 60
            while old.exists():
                self.assertLess(time.monotonic(), deadline, "the old worker did not exit")
                # HAProxy ignores the signal until its master has started in full.
                self.master.send_signal(self.server.reload_signal)
                time.sleep(0.5)
            self.assert_has_the_module(self.fetch(client, suite, resumes=True))

        self.check_each([TLS_1_3[1], GCM], check)


class Nginx(ServerTests, HandshakeTest):
    server = NGINX


class Haproxy(ServerTests, HandshakeTest):
    server = HAPROXY


if __name__ == "__main__":
    unittest.main()

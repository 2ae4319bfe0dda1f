"""QUIC on loopback, between s_client and quic_server.c. `scripts/test hosts` runs this.

AESHASH_TEST_QUIC_SERVER is a build of that server, whose OpenSSL may be newer than the client's.
"""

import itertools
import os
import subprocess
import unittest

from support import BUILD, OPENSSL, environment_with
from tls import TRUST, HandshakeTest

SUITES = ["TLS_AES_128_GCM_SHA256", "TLS_AES_256_GCM_SHA384"]


class QuicTest(HandshakeTest):
    def setUp(self):
        super().setUp()
        self.new_key("EC")
        self.new_certificate()

    def converse(self, suite, server=None, client=None):
        process, address = self.start_listener(os.environ["AESHASH_TEST_QUIC_SERVER"], server or {})
        command = [OPENSSL, "s_client", "-connect", address, "-quic", "-alpn", "test", *TRUST]
        command += ["-quiet", "-no_ign_eof", "-ciphersuites", suite]
        with subprocess.Popen(
            ["timeout", "60", *command, "-keylogfile", self.write("secrets", "")],
            cwd=self.folder,
            env=environment_with(client or {}),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        ) as s_client:
            print("hi", file=s_client.stdin, flush=True)
            answer = s_client.stdout.readline()
            _, errors = s_client.communicate()  # The end of its input closes the connection.
        self.assertEqual((answer, s_client.returncode), ("hello\n", 0), errors)
        self.assertEqual(process.wait(60), 0)

    def test_the_snippet_on_one_side(self):
        for side in "server", "client":
            self.converse(SUITES[1], **{side: {"OPENSSL_CONF": BUILD / "aeshash-accelerate.cnf"}})

    def test_accelerate_gives_the_secrets_to_aeshash(self):
        for suite, side in itertools.product(SUITES, ("server", "client")):
            with self.subTest(suite, side=side):
                watched = self.watched_switch("HMAC", "TLS13-KDF", digest=f"SHA2-{suite[-3:]}")
                self.converse(suite, **{side: watched})
                self.assert_gave_the_secrets()


if __name__ == "__main__":
    unittest.main()

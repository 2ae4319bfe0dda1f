"""TLS on loopback between s_server and s_client, one with aeshash and the other stock."""

import itertools
import unittest

from support import BUILD
from tls import TRUST, HandshakeTest

TLS_1_3 = ["-tls1_3", "-ciphersuites", "TLS_AES_128_GCM_SHA256"]
TLS_1_3_SHA384 = ["-tls1_3", "-ciphersuites", "TLS_AES_256_GCM_SHA384"]
TLS_1_2 = ["-tls1_2", "-cipher", "ECDHE-RSA-AES128-GCM-SHA256:ECDHE-ECDSA-AES128-GCM-SHA256"]
TLS_1_2_CBC = ["-tls1_2", "-cipher", "ECDHE-RSA-AES128-SHA256:ECDHE-ECDSA-AES128-SHA256"]


class TlsTest(HandshakeTest):
    def converse(self, protocol, server=None, client=None):
        """Returns the first 32 bytes of each of the session's secrets, in hex."""
        process, address = self.start_server(protocol, server or {})
        secrets = self.write("secrets", "")
        command = ["s_client", "-connect", address, "-quiet", "-keylogfile", secrets]
        reply = self.openssl(*command, *protocol, *TRUST, stdin="hello\nCLOSE\n", **client or {})
        self.assertEqual(reply, "olleh\n")
        self.assertEqual(process.wait(60), 0)
        return {secret[:64] for _, secret in self.secrets()}

    def check_handshakes(self, protocols, secret_count):
        for kind in ("RSA", "EC"):
            self.new_key(kind)
            self.new_certificate()
            for protocol, side in itertools.product(protocols, ("server", "client")):
                with self.subTest(kind, protocol=protocol, side=side):
                    secrets = self.converse(protocol, **{side: self.watched()})
                    # Each secret is an HMAC's output, so aeshash saw it only if it computed it.
                    self.assertEqual(len(secrets), secret_count)
                    self.assertLessEqual(secrets, set(self.witnessed()))

    def test_tls_1_3(self):
        self.check_handshakes([TLS_1_3], secret_count=5)

    def test_tls_1_2(self):
        # With CBC the records have an HMAC too, on a path of its own without encrypt-then-MAC.
        self.check_handshakes([TLS_1_2, TLS_1_2_CBC, [*TLS_1_2_CBC, "-no_etm"]], secret_count=1)

    def check_the_switch(self, protocols, *options):
        self.new_key("EC")
        self.new_certificate()
        snippet = {"OPENSSL_CONF": BUILD / "aeshash-accelerate.cnf"}
        for protocol, side in itertools.product(protocols, ("server", "client")):
            with self.subTest(protocol=protocol, side=side):
                self.converse([*protocol, *options], **{side: snippet})
                digest = "SHA2-384" if protocol == TLS_1_3_SHA384 else "SHA2-256"
                watched = self.watched_switch("HMAC", "TLS13-KDF", digest=digest)
                self.converse([*protocol, *options], **{side: watched})
                self.assert_gave_the_secrets()

    def test_accelerate_gives_the_secrets_to_aeshash(self):
        self.check_the_switch([TLS_1_3, TLS_1_3_SHA384, TLS_1_2_CBC, [*TLS_1_2_CBC, "-no_etm"]])

    def test_the_switch_in_an_async_job(self):
        self.check_the_switch([TLS_1_3_SHA384, TLS_1_2], "-async")

    def test_without_the_sha2_key_aeshash_takes_no_part(self):
        self.new_key("EC")
        self.new_certificate()
        # The hardest case: the configuration still prefers aeshash for whatever it offers.
        active = self.watched()
        conf = active["OPENSSL_CONF"]
        conf.write_text(conf.read_text().replace("sha2 = yes", ""))
        for protocol in (TLS_1_3, TLS_1_2):
            self.converse(protocol, server=active, client=active)
        self.assertEqual(self.witnessed(), [])

        value = self.dgst("-avon", **active)
        self.assertEqual(self.witnessed(), [value])


if __name__ == "__main__":
    unittest.main()

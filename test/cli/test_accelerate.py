"""The openssl command's uses of PBKDF2, with nothing changed but the configuration.

Each test shows that aeshash derived the keys, and that OpenSSL alone opens what was written.
"""

import hashlib
import unittest

from support import BUILD, CommandTest

PASSWORD = "correct horse"
PASS = f"pass:{PASSWORD}"
SALT = "0011223344556677"


class AccelerateTest(CommandTest):
    def assert_round_trips(self, lock, unlock, secret, keys=1):
        """Either side opens the file "locked" that the other wrote."""
        self.openssl(*lock, "-out", "locked", **self.watched_pbkdf2())
        self.assertGreaterEqual(len(self.derived()), keys)
        self.assertIn(secret, self.openssl(*unlock, "-in", "locked"))

        self.openssl(*lock, "-out", "locked")
        self.assertIn(secret, self.openssl(*unlock, "-in", "locked", **self.watched_pbkdf2()))
        self.assertGreaterEqual(len(self.derived()), keys)

    def private_key(self):
        self.new_key("EC")
        return (self.folder / "key.pem").read_text()

    def test_enc(self):
        self.write("plain", "attack at dawn")
        enc = ["enc", "-aes-256-cbc", "-pbkdf2", "-pass", PASS]
        self.assert_round_trips([*enc, "-in", "plain"], [*enc, "-d"], "attack at dawn")

    def test_an_encrypted_private_key(self):
        lock = ["pkey", "-in", "key.pem", "-aes256", "-passout", PASS]
        self.assert_round_trips(lock, ["pkey", "-passin", PASS], self.private_key())

    def test_a_private_key_under_scrypt(self):
        lock = ["pkcs8", "-topk8", "-in", "key.pem", "-scrypt", "-passout", PASS]
        switch = {"OPENSSL_CONF": BUILD / "aeshash-accelerate.cnf"}
        key = self.private_key()
        self.openssl(*lock, "-out", "locked", **switch)
        self.assertIn(key, self.openssl("pkey", "-passin", PASS, "-in", "locked"))

    def test_pkcs12(self):
        key = self.private_key()
        self.new_certificate()
        lock = ["pkcs12", "-export", "-inkey", "key.pem", "-in", "cert.pem", "-passout", PASS]
        self.assert_round_trips(lock, ["pkcs12", "-noenc", "-passin", PASS], key, keys=2)

    def kdf(self, name, *options, **environment):
        options = [f"pass:{PASSWORD}", f"hexsalt:{SALT}", *options]
        options = [part for option in options for part in ("-kdfopt", option)]
        key = self.openssl("kdf", "-keylen", "70", *options, name, **environment)
        return key.strip().replace(":", "").lower()

    def test_scrypt(self):
        request = ["SCRYPT", "n:16", "r:8", "p:2"]
        key = self.kdf(*request, **self.watched_pbkdf2())
        self.assertEqual(key, self.kdf(*request))
        # The second step's salt is longer than aeshash keeps.
        steps = [line.rpartition(":")[0] for line in self.witnessed() if "PBKDF2" in line]
        self.assertEqual(steps, ["PBKDF2", "passed-on:PBKDF2"])

    def test_other_digests_are_passed_on(self):
        for digest in ("sha1", "sha3-256"):
            key = self.kdf("PBKDF2", f"digest:{digest}", "iter:3", **self.watched_pbkdf2())
            expected = hashlib.pbkdf2_hmac(digest, PASSWORD.encode(), bytes.fromhex(SALT), 3, 70)
            self.assertEqual(key, expected.hex())

    def test_the_record_shows_a_call_that_was_passed_on(self):
        request = ["PBKDF2", "digest:SHA256", "iter:3"]
        key = self.kdf(*request, **self.watched_pbkdf2())
        self.assertEqual(self.derived(), [key])
        # aeshash leaves the default count of iterations to OpenSSL.
        self.kdf(*request[:2], **self.watched_pbkdf2())
        self.assertRaises(AssertionError, self.derived)


if __name__ == "__main__":
    unittest.main()

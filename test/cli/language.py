"""The tests that every language's own binding to OpenSSL must pass.

A program in languages/ reads the file "message". For each name in its arguments it prints the
message's digest, an HMAC and a PBKDF2 key, or as many of these as its binding has. The HMAC is of
the message's first 1,500 bytes. Its first 200 are the key, the password and the salt.
"""

import re
from pathlib import Path

from support import BUILD, EXPECTED, LENGTH, OF_PARTS, digest_of_one_part, pattern, vectors

PROGRAMS = Path(__file__).resolve().parent / "languages"
KEY, TEXT = pattern(200), pattern(1500)
HMACS = {name: value for name, *lengths, value in vectors("hmac.txt") if lengths == ["200", "1500"]}
ACTIVE = {"OPENSSL_CONF": BUILD / "aeshash.cnf"}


def hmac_of_one_part(name):
    """RFC 2104, for a key that is longer than a block. A block is twice as long as a digest."""
    key = digest_of_one_part(name, KEY)
    inner, outer = (bytes(byte ^ pad for byte in key + bytes(len(key))) for pad in (0x36, 0x5C))
    return digest_of_one_part(name, outer + digest_of_one_part(name, inner + TEXT)).hex()


HMACS.update({name: hmac_of_one_part(name) for name in OF_PARTS})


class LanguageTests:
    """Mixed into a CommandTest, which sets the attributes below."""

    command: list
    refusal: str  # its error for a name that it does not find
    fetches_from = None  # the oldest version known to use EVP_MD_fetch
    prints = ("digest", "hmac", "pbkdf2")

    def client(self, *names, **options):
        self.write("message", pattern(LENGTH))
        return self.run_command(*self.command, *names, **options)

    def version(self):
        found = re.search(r"(\d+)\.(\d+)", self.run_command(self.command[0], "--version"))
        return tuple(map(int, found.groups()))

    def fetches_hmac(self):
        return True

    def pbkdf2(self, name):
        options = [f"digest:{name}", f"hexpass:{KEY.hex()}", f"hexsalt:{KEY.hex()}", "iter:2"]
        options = [part for option in options for part in ("-kdfopt", option)]
        derived = self.openssl("kdf", "-keylen", "40", *options, "PBKDF2", **ACTIVE)
        return derived.strip().replace(":", "").lower()

    def expected_line(self, name):
        results = {"digest": EXPECTED.get, "hmac": HMACS.get, "pbkdf2": self.pbkdf2}
        return " ".join(results[kind](name) for kind in self.prints)

    def assert_has_every_digest(self, environment):
        output = self.client(*(name.lower() for name in EXPECTED), **environment)
        self.assertEqual(output.splitlines(), [self.expected_line(name) for name in EXPECTED])

    def test_without_legacy_names_only_a_client_that_fetches_has_the_digests(self):
        if self.fetches_from and self.version() >= self.fetches_from:
            self.assert_has_every_digest(ACTIVE)
        else:
            self.assertIn(self.refusal, self.client("avon", succeeds=False, **ACTIVE))

    def test_with_legacy_names_it_has_every_digest(self):
        self.assert_has_every_digest(self.with_legacy_names())

    def test_the_names_need_the_snippet(self):
        self.assertIn(self.refusal, self.client("avon", succeeds=False))

    def test_sha2_goes_to_aeshash_only_on_request(self):
        expected = [self.expected_line(name) for name in ("SHA256-SMS", "SHA512-SMS")]

        output = self.client("sha256", "sha512", **self.watched("aeshash.cnf"))
        self.assertEqual(output.splitlines(), expected)
        self.assertEqual(self.witnessed(), [])

        output = self.client("sha256", "sha512", **self.watched())
        self.assertEqual(output.splitlines(), expected)
        for line in expected:
            for kind, value in zip(self.prints, line.split()):
                self.assertTrue(kind == "pbkdf2" or value in self.witnessed(), kind)

    def test_accelerate_gives_pbkdf2_to_aeshash(self):
        if "pbkdf2" not in self.prints:
            self.skipTest("this binding has no PBKDF2")
        expected = self.expected_line("SHA256-SMS")
        self.assertEqual(self.client("sha256", **self.watched_pbkdf2()).strip(), expected)
        self.assertEqual(self.derived(), expected.split()[-1:])

        others = ("sha1", "sha512")
        accelerated = {"OPENSSL_CONF": BUILD / "aeshash-accelerate.cnf"}
        self.assertEqual(self.client(*others, **accelerated), self.client(*others))

    def test_accelerate_gives_hmac_to_aeshash(self):
        if "hmac" not in self.prints:
            self.skipTest("this binding has no HMAC from OpenSSL")
        output = self.client("sha256", **self.watched_switch("HMAC"))
        self.assertEqual(output.strip(), self.expected_line("SHA256-SMS"))
        if not self.fetches_hmac():
            self.assertEqual(self.derived("HMAC"), [])
            self.skipTest("this binding calls HMAC_CTX, which no provider can take over")
        self.assertEqual(self.derived("HMAC"), [HMACS["SHA256-SMS"]])

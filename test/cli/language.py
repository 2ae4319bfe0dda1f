"""The tests that every language's own binding to OpenSSL must pass.

A program in languages/ reads the file "message". For each name in its arguments it prints the
message's digest, and an HMAC and a PBKDF2 key made from the message's first 200 and 1,500 bytes.
"""

import re
from pathlib import Path

from support import BUILD, EXPECTED, LENGTH, pattern, vectors

KEY, TEXT = pattern(200), pattern(1500)
HMACS = {name: value for name, *lengths, value in vectors("hmac.txt") if lengths == ["200", "1500"]}
ACTIVE = {"OPENSSL_CONF": BUILD / "aeshash.cnf"}


class LanguageTests:
    """Mixed into a CommandTest, which sets these."""

    interpreter: str
    program: str
    finds_names_from: tuple  # the oldest version known to find a provider's new names
    refusal: str  # its error for a name that it does not find

    def client(self, *names, **options):
        self.write("message", pattern(LENGTH))
        program = Path(__file__).resolve().parent / "languages" / self.program
        return self.run_command(self.interpreter, program, *names, **options)

    def expected_line(self, name):
        options = [f"digest:{name}", f"hexpass:{KEY.hex()}", f"hexsalt:{TEXT.hex()}", "iter:2"]
        options = [part for option in options for part in ("-kdfopt", option)]
        derived = self.openssl("kdf", "-keylen", "40", *options, "PBKDF2", **ACTIVE)
        return f"{EXPECTED[name]} {HMACS[name]} {derived.strip().replace(':', '').lower()}"

    def test_every_digest(self):
        version = re.search(r"(\d+)\.(\d+)\S*", self.run_command(self.interpreter, "--version"))
        try:
            output = self.client(*(name.lower() for name in EXPECTED), **ACTIVE)
        except AssertionError as failure:
            if tuple(map(int, version.groups())) >= self.finds_names_from:
                raise
            self.assertIn(self.refusal, str(failure))
            self.skipTest(f"version {version[0]} cannot find a provider's new names")
        self.assertEqual(output.splitlines(), [self.expected_line(name) for name in EXPECTED])

    def test_the_names_need_the_snippet(self):
        self.assertIn(self.refusal, self.client("avon", succeeds=False))

    def test_sha2_goes_to_aeshash_only_on_request(self):
        expected = [self.expected_line(name) for name in ("SHA256-SMS", "SHA512-SMS")]

        output = self.client("sha256", "sha512", **self.watched("aeshash.cnf"))
        self.assertEqual(output.splitlines(), expected)
        self.assertEqual(self.witnessed(), [])

        output = self.client("sha256", "sha512", **self.watched())
        self.assertEqual(output.splitlines(), expected)
        for digest, mac, _ in map(str.split, expected):
            self.assertIn(digest, self.witnessed())
            self.assertIn(mac, self.witnessed())

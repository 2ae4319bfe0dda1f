"""Clients that the default suite does not need. `scripts/test hosts` runs one class at a time.

AESHASH_TEST_CLIENT is the interpreter, or the program.
"""

import hashlib
import os
import unittest
from pathlib import Path

from language import PROGRAMS, LanguageTests
from support import BUILD, CommandTest

CLIENT = os.environ["AESHASH_TEST_CLIENT"]


class Node(LanguageTests, CommandTest):
    command = [CLIENT, PROGRAMS / "client.js"]
    fetches_from = (26, 0)
    refusal = "Digest method not supported"

    def fetches_hmac(self):
        return self.version() >= (26, 0)


class Ruby(LanguageTests, CommandTest):
    command = [CLIENT, PROGRAMS / "client.rb"]
    fetches_from = (4, 0)
    refusal = "nsupported digest algorithm"


class Php(LanguageTests, CommandTest):
    command = [CLIENT, "-d", "display_errors=stderr", PROGRAMS / "client.php"]
    fetches_from = (8, 5)
    refusal = "Unknown digest algorithm"
    prints = ("digest", "pbkdf2")


class Perl(LanguageTests, CommandTest):
    command = [CLIENT, PROGRAMS / "client.pl"]
    refusal = "unknown digest"
    prints = ("digest",)


class Rust(LanguageTests, CommandTest):
    command = [CLIENT]
    refusal = "unknown digest"


class Postgres(LanguageTests, CommandTest):
    command = ["bash", PROGRAMS / "pgcrypto.sh", Path(CLIENT).parent]
    refusal = "No such hash algorithm"
    prints = ("digest", "hmac")

    def fetches_hmac(self):
        return False


class DerivingTests:
    """For a program that only derives keys, with each digest that its arguments name."""

    def expected(self, *names):
        keys = [hashlib.pbkdf2_hmac(name, b"password", b"salt", 9, 1100) for name in names]
        return [key[:size].hex() for key in keys for size in (20, 64, 1100)]

    def test_the_keys_are_right_on_every_back_end(self):
        names = "SHA256", "SHA384", "SHA512", "SHA1"
        snippet = {"OPENSSL_CONF": BUILD / "aeshash-accelerate.cnf"}
        for disabled in "", "avx512", "all":
            keys = self.run_command(*self.command, *names, AESHASH_CPU_DISABLE=disabled, **snippet)
            self.assertEqual(keys.split(), self.expected(*names), disabled)

    def test_accelerate_gives_pbkdf2_to_aeshash(self):
        keys = self.run_command(*self.command, "SHA256", **self.watched_pbkdf2()).split()
        self.assertEqual(keys, self.expected("SHA256"))
        self.assertEqual(self.derived(), keys)


class PhpFiber(DerivingTests, CommandTest):
    command = [CLIENT, "-d", "display_errors=stderr", PROGRAMS / "fiber.php"]


class Cryptography(DerivingTests, CommandTest):
    command = [CLIENT, "-B", PROGRAMS / "static_libcrypto.py"]


if __name__ == "__main__":
    unittest.main()

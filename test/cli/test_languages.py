"""Clients that the default suite does not need. `scripts/test hosts` runs one class at a time.

AESHASH_TEST_CLIENT is the interpreter, or the program.
"""

import os
import unittest
from pathlib import Path

from language import PROGRAMS, LanguageTests
from support import CommandTest

CLIENT = os.environ["AESHASH_TEST_CLIENT"]


class Node(LanguageTests, CommandTest):
    command = [CLIENT, PROGRAMS / "client.js"]
    fetches_from = (26, 0)
    refusal = "Digest method not supported"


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


if __name__ == "__main__":
    unittest.main()

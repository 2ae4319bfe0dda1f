"""Ruby's openssl library. `scripts/test hosts` runs this."""

import os
import unittest

from language import LanguageTests
from support import CommandTest


class RubyTest(LanguageTests, CommandTest):
    interpreter = os.environ["AESHASH_TEST_RUBY"]
    program = "client.rb"
    finds_names_from = (4, 0)
    refusal = "nsupported digest algorithm"


if __name__ == "__main__":
    unittest.main()

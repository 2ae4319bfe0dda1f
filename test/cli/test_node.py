"""Node's crypto module. `scripts/test hosts` runs this."""

import os
import unittest

from language import LanguageTests
from support import CommandTest


class NodeTest(LanguageTests, CommandTest):
    interpreter = os.environ["AESHASH_TEST_NODE"]
    program = "client.js"
    finds_names_from = (26, 0)
    refusal = "Digest method not supported"


if __name__ == "__main__":
    unittest.main()

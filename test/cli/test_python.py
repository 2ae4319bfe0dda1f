"""Python's hashlib and hmac."""

import sys
import unittest

from language import LanguageTests
from support import CommandTest


class PythonTest(LanguageTests, CommandTest):
    interpreter = sys.executable
    program = "client.py"
    finds_names_from = (3, 9)
    refusal = "unsupported hash type"


if __name__ == "__main__":
    unittest.main()

"""Python's hashlib and hmac."""

import sys
import unittest

from language import PROGRAMS, LanguageTests
from support import CommandTest


class PythonTest(LanguageTests, CommandTest):
    command = [sys.executable, PROGRAMS / "client.py"]
    fetches_from = (3, 9)
    refusal = "unsupported hash type"

    def test_legacy_names_give_a_hash_its_name(self):
        code = "import hashlib as h; print(h.new('AVON').name, 'avon' in h.algorithms_available)"
        output = self.run_command(sys.executable, "-c", code, **self.with_legacy_names())
        self.assertEqual(output, "avon True\n")


if __name__ == "__main__":
    unittest.main()

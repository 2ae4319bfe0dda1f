"""What the command-line tests share. meson test sets the environment that this reads."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["AESHASH_TEST_BUILD"])
OPENSSL = os.environ.get("AESHASH_TEST_OPENSSL", "openssl")
PROVIDER = ["-provider-path", BUILD, "-provider", "aeshash"]


def pattern(length):
    return bytes(i % 251 for i in range(length))


def vectors(name):
    lines = (ROOT / "test" / "vectors" / name).read_text().splitlines()
    return [line.split() for line in lines if not line.startswith("#")]


class CommandTest(unittest.TestCase):
    """Gives each test a scratch folder, with a space in its name."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="aeshash test ")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name, content):
        path = self.folder / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def run_command(self, *command, succeeds=True, **environment):
        """Runs in the scratch folder. Returns the output, or the errors if it is to fail."""
        result = subprocess.run(
            [str(part) for part in command],
            cwd=self.folder,
            env={**os.environ, **{name: str(value) for name, value in environment.items()}},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="surrogateescape",
            timeout=300,
            check=False,
        )
        self.assertEqual(result.returncode == 0, succeeds, result.stdout + result.stderr)
        return result.stdout if succeeds else result.stderr

    def openssl(self, *arguments, **options):
        return self.run_command(OPENSSL, *arguments, **options)

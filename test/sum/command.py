"""Runs aeshashsum. Names and output are bytes throughout, since a name can hold any."""

import hashlib
import os
import random
import re
import shutil
import subprocess
import time
from pathlib import Path

from support import BUILD, CommandTest, environment_with

AESHASHSUM = BUILD / "aeshashsum"
TIMEOUT = 120  # seconds, after which the command counts as hung
ROUNDS = int(os.environ.get("AESHASH_TEST_ROUNDS", "1"))
MIB = 1 << 20
HUGE = 100 * 10**9

# Limits files to one block. A build for coverage must not write its counts, which would be cut too.
DISK_FULL = ["sh", "-c", 'trap "" XFSZ; ulimit -f 1; GCOV_PREFIX=/dev/null exec "$0" "$@"']


def sha256(content):
    return hashlib.sha256(content).hexdigest().encode()


def line(content, name):
    return sha256(content) + b"  " + os.fsencode(name) + b"\n"


def on_share(**faults):
    """The environment in which renaming behaves as share.c says."""
    settings = {"SHARE_" + name: str(calls) for name, calls in faults.items()}
    sanitizer = os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0"
    return {"LD_PRELOAD": BUILD / "test/sum/share.so", "ASAN_OPTIONS": sanitizer, **settings}


def figure(process, file, name):
    return int(re.search(rf"{name}:\s*(\d+)", Path(f"/proc/{process.pid}/{file}").read_text())[1])


class SumTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.random = random.Random(os.environ.get("AESHASH_TEST_SEED", "1"))

    def write(self, name, content):
        (self.folder / os.fsdecode(name)).parent.mkdir(parents=True, exist_ok=True)
        return super().write(os.fsdecode(name), content)

    def write_random(self, sizes):
        """Returns the names, and sha256sum's list of them."""
        files = {f"f{number}": self.random.randbytes(size) for number, size in enumerate(sizes)}
        for name, content in files.items():
            self.write(name, content)
        return list(files), b"".join(line(content, name) for name, content in files.items())

    def start(self, *command, environment=None, **streams):
        process = subprocess.Popen(
            [str(part) if isinstance(part, int) else part for part in command],
            cwd=self.folder,
            env=environment_with({"LC_ALL": "C.UTF-8", **(environment or {})}),
            **{**dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE), **streams},
        )
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def finish(self, process, given=None):
        """Returns the exit status, the output and the messages."""
        output, messages = process.communicate(given, timeout=TIMEOUT)
        # A sanitizer's exit status can pass for the command's own.
        self.assertNotRegex(messages or b"", b"Sanitizer|runtime error")
        return process.returncode, output, messages

    def attempt(self, *arguments, given=None, before=(), **options):
        return self.finish(self.start(*before, AESHASHSUM, *arguments, **options), given)

    def sum(self, *arguments, **options):
        """The output of a run that succeeds without a message."""
        status, output, messages = self.attempt(*arguments, **options)
        self.assertEqual((status, messages), (0, b""))
        return output

    def failure(self, *arguments, output=b"", **options):
        """The messages of a run that fails."""
        status, actual, messages = self.attempt(*arguments, **options)
        self.assertEqual((status, actual or b""), (1, output), messages)
        return messages

    def output_of(self, *command):
        status, output, messages = self.finish(self.start(*command))
        self.assertEqual(status, 0, messages)
        return output

    def listed(self, name="list"):
        return (self.folder / name).read_bytes()

    def sparse(self, name, size):
        path = self.write(name, b"")
        os.truncate(path, size)
        return path

    def wait_for_reading(self, process, size):
        deadline = time.monotonic() + TIMEOUT
        while figure(process, "io", "rchar") < size:
            self.assertLess(time.monotonic(), deadline)
            self.assertIsNone(process.poll())
            time.sleep(0.002)


class TreeTest(SumTest):
    """For the tree in the folder `top`, and its list in the file `list`."""

    def plant(self, tree):
        shutil.rmtree(self.folder / "top", ignore_errors=True)
        (self.folder / "top").mkdir()
        for name, content in tree.items():
            self.write("top/" + name, content)

    def plant_and_list(self, tree, *options):
        self.plant(tree)
        return self.write("list", self.sum("-C", "top", "-r", *options)).read_bytes()

    def audit(self, *arguments, **options):
        return self.attempt("-C", "top", "--audit", "list", *arguments, **options)

    def update(self, *arguments, **options):
        return self.attempt("-C", "top", "--update", "list", *arguments, **options)

"""The programs in examples/."""

import os
import shutil
import signal
import subprocess
import sys
import unittest
from subprocess import PIPE

from support import (
    BUILD,
    EXPECTED,
    LENGTH,
    OBEYING_MODES,
    ROOT,
    CommandTest,
    environment_with,
    pattern,
)

ODD_NAMES = [
    b"plain", b" spaces ", b"-dash", b"*star", b"#hash", b".hidden", b"tab\t", b"new\nline",
    b"return\r", b"back\\slash", b"not\\newline", "na\u00efve \u6587".encode(), b"not \xff UTF-8",
    b"sub folder/in\nside",
]  # fmt: skip


class HashFileTest(CommandTest):
    def hash_file(self, name, file="message", modules=BUILD, **options):
        self.write("message", pattern(LENGTH))
        program = BUILD / "test" / "cli" / "hash_file"
        return self.run_command(program, name, file, OPENSSL_MODULES=modules, **options)

    def test_it_hashes_with_aeshash_and_keeps_the_default_provider(self):
        self.assertEqual(self.hash_file("sha512-8lanes"), EXPECTED["SHA512-8LANES"] + "\n")
        self.assertEqual(self.hash_file("SHA256"), EXPECTED["SHA256-SMS"] + "\n")

    def test_it_reports_each_failure(self):
        self.assertIn("unsupported", self.hash_file("AVON-3LANES", succeeds=False))
        self.assertIn("aeshash.so", self.hash_file("AVON", modules=self.folder, succeeds=False))
        self.assertIn("absent: No such file", self.hash_file("AVON", "absent", succeeds=False))
        self.assertIn("Cannot hash .", self.hash_file("AVON", ".", succeeds=False))


class ManifestTest(CommandTest):
    def setUp(self):
        super().setUp()
        (self.folder / "files" / "sub folder").mkdir(parents=True)
        for name in ODD_NAMES:
            self.write("files/" + os.fsdecode(name), name)
        self.message = self.write("files/message", pattern(LENGTH))

    def manifest(self, *arguments, stdin=b"", status=0, snippet=BUILD / "aeshash.cnf", out=PIPE):
        """In bytes, which run_command() would decode. Keeps the errors in self.errors."""
        script = ROOT / "examples" / "manifest.py"
        result = subprocess.run(
            [*OBEYING_MODES, sys.executable, script, *arguments, self.folder / "files"],
            env=environment_with({"OPENSSL_CONF": snippet}),
            input=stdin,
            stdout=out,
            stderr=PIPE,
            check=False,
        )
        self.errors = result.stderr
        self.assertEqual(result.returncode, status, self.errors)
        self.assertNotRegex(self.errors, b"usage|Traceback")
        return result.stdout

    def error(self, *arguments, **options):
        self.manifest(*arguments, status=2, **options)
        return self.errors

    def test_it_lists_and_checks_every_regular_file(self):
        os.mkfifo(self.folder / "files" / "pipe")
        os.symlink(".", self.folder / "files" / "loop")
        listing = self.manifest("write")
        self.assertIn(f"\n{EXPECTED['SHA256-16LANES']}  message\n".encode(), listing)
        report = self.manifest("check", stdin=listing)
        self.assertEqual(report.count(b": OK\n"), len(ODD_NAMES) + 1)

    def test_it_names_changed_missing_and_new_files(self):
        listing = self.manifest("write")
        for change, line in (
            (lambda: self.write("files/new\nline", "other"), rb"\new\nline: FAILED"),
            (self.message.unlink, b"message: MISSING"),
            (lambda: self.write("files/extra", ""), b"extra: NEW"),
        ):
            change()
            self.assertIn(line, self.manifest("check", stdin=listing, status=1).split(b"\n"))

    @unittest.skipUnless(shutil.which("sha256sum"), "there is no sha256sum")
    def test_sha256sum_reads_and_writes_the_same_format(self):
        names = sorted([*ODD_NAMES, b"message"])
        theirs = subprocess.check_output(["sha256sum", "--", *names], cwd=self.folder / "files")
        if b"\r" in theirs:
            self.skipTest("this sha256sum is too old to escape a carriage return")
        self.assertEqual(self.manifest("write", "--digest", "sha256-sms"), theirs)
        self.manifest("check", "--digest", "sha256-sms", stdin=theirs)

    def test_an_editor_may_have_saved_the_manifest(self):
        listing = self.manifest("write")
        edited = b"\xef\xbb\xbf# A comment\n" + listing.replace(b"\n", b"\r\n\r\n")
        self.manifest("check", stdin=edited.replace(b"  message", b" *./message"))

    def test_errors_name_their_cause(self):
        listing = self.manifest("write")
        twice = listing + b"0" * 64 + b"  plain\n"
        self.assertIn(b"line 1 is not 64 hex", self.error("check", stdin=b"00  a"))
        self.assertIn(b"a second digest", self.error("check", stdin=twice))
        self.assertIn(b"OPENSSL_CONF", self.error("write", snippet=os.devnull))
        self.assertIn(b"no fixed length", self.error("write", "--digest", "shake_128"))
        shutil.rmtree(self.folder / "files")
        self.assertIn(b"No such file", self.error("write"))

    def test_it_goes_on_past_what_it_cannot_read(self):
        self.write("files/z", "")
        listing = self.manifest("write")
        self.write("files/z", "changed")
        for name in ("message", "sub folder"):
            (self.folder / "files" / name).chmod(0)

        report = self.manifest("check", stdin=listing, status=2).split(b"\n")
        for line in (b"message: UNREADABLE", rb"\sub folder/in\nside: UNREADABLE", b"z: FAILED"):
            self.assertIn(line, report)
        self.assertEqual(self.errors.count(b"Permission denied"), 2)
        self.assertEqual(self.manifest("write", status=2).count(b"\n"), listing.count(b"\n") - 2)

    def test_a_closed_pipe_ends_it_quietly(self):
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        self.manifest("write", out=writer, status=-signal.SIGPIPE)
        self.assertEqual(self.errors, b"")


if __name__ == "__main__":
    unittest.main()

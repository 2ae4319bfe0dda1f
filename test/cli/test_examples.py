"""The programs in examples/."""

import os
import shutil
import subprocess
import sys
import unittest

from support import BUILD, EXPECTED, LENGTH, ROOT, CommandTest, environment_with, pattern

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

    def manifest(self, *arguments, stdin=b"", status=0, snippet=BUILD / "aeshash.cnf"):
        """In bytes, where run_command() would decode them and translate line ends."""
        result = subprocess.run(
            [sys.executable, ROOT / "examples" / "manifest.py", *arguments, self.folder / "files"],
            env=environment_with({"OPENSSL_CONF": snippet}),
            input=stdin,
            capture_output=True,
            check=False,
        )
        self.assertEqual(result.returncode, status, result.stdout + result.stderr)
        return result.stderr if status == 2 else result.stdout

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
        self.assertIn(b"line 1 is not 64 hex", self.manifest("check", stdin=b"00  a", status=2))
        self.assertIn(b"a second digest", self.manifest("check", stdin=twice, status=2))
        self.assertIn(b"OPENSSL_CONF", self.manifest("write", snippet=os.devnull, status=2))
        shutil.rmtree(self.folder / "files")
        self.assertIn(b"No such file", self.manifest("write", status=2))


if __name__ == "__main__":
    unittest.main()

"""The options that sha256sum lacks, and the messages."""

import contextlib
import os
import pty
import re
import select
import unittest

from command import AESHASHSUM, PATIENCE, SumTest, line
from support import OBEYING_MODES, ROOT


class OptionTest(SumTest):
    def test_bad_options_are_named(self):
        verity = "-a fsverity-sha256"
        for arguments, message in {
            "-a md5": "md5: no such digest",
            "-a": "--algorithm needs a value",
            "--tag=1": "--tag takes no value",
            "--nothing": "--nothing: unknown",
            "-bq": "-q: unknown",
            "-j0": "--threads takes a number from 1",
            "-j2x": "--threads takes",
            "-j-1": "--threads takes",
            "-j99999999999999999999": "--threads takes",
            "--salt 00": "--salt needs --algorithm fsverity",
            f"{verity} --salt 0": "--salt takes up to 32 bytes",
            f"{verity} --salt 0g": "--salt takes",
            f"{verity} --salt {'00' * 33}": "--salt takes",
            f"{verity} --block-size 512": "--block-size takes a power of two",
            f"{verity} --block-size 5000": "--block-size takes",
            f"{verity} --block-size 131072": "--block-size takes",
            "-cr": "--recursive cannot be used with --check",
            "--files0-from - file": "file: no file can be named beside",
            "--files0-from none": "none: No such file",
        }.items():
            self.assertIn(message, self.failure(*arguments.split()).decode())

    def test_the_help_and_the_man_page_have_every_option(self):
        options = re.findall(r'{"([\w-]+)", \w+_argument', (ROOT / "src/sum/options.c").read_text())
        page = (ROOT / "docs" / "aeshashsum.1").read_text().replace("\\-", "-")
        for text in self.sum("--help").decode(), page:
            self.assertLessEqual(set(options), set(re.findall(r"--([\w-]+)", text)))
        self.assertIn("sequential", options)
        self.assertRegex(self.sum("--version"), rb"^aeshashsum \d+\.\d+\.\d+\n$")

    def test_names_from_a_file(self):
        names, listed = self.write_random(range(50))
        self.assertEqual(self.sum("--files0-from=-", given="\0".join(names).encode()), listed)
        self.assertEqual(self.sum("--files0-from=-"), b"")
        self.write("names", "-\0")
        self.assertEqual(self.sum("--files0-from=names", given=b"in"), line(b"in", "-"))
        messages = self.failure("--files0-from=-", given=b"-\0\0f0\0", output=line(b"", "f0"))
        self.assertRegex(messages, b"-: standard input already.*\n.*'': No such file")
        self.write("list", listed)
        self.assertEqual(self.sum("-c", "--files0-from=-", given=b"list\0").count(b"OK"), 50)

    def test_recursion_passes_over_links_special_files_and_its_own_output(self):
        self.write("top/file", "text")
        self.write("outside/file", "other")
        os.mkfifo(self.folder / "top/pipe")
        for name, target in {"a": "file", "b": "../outside", "c": "nowhere", "d": "."}.items():
            (self.folder / "top" / name).symlink_to(target)
        with open(self.folder / "top/list", "w+b") as output:
            self.sum("-r", "top", "top/b", "top/a", stdout=output)
            output.seek(0)
            expected = [(b"text", "top/file"), (b"other", "top/b/file"), (b"text", "top/a")]
            self.assertEqual(output.read(), b"".join(line(*entry) for entry in expected))

    def test_recursion_goes_on_past_what_it_cannot_read(self):
        for name in "top/a/file", "top/b", "top/c":
            self.write(name, "")
        for name in "top/a", "top/b":
            (self.folder / name).chmod(0)
        messages = self.failure("-r", "top", before=OBEYING_MODES, output=line(b"", "top/c"))
        self.assertRegex(messages, b"top/a: Permission denied\n.*top/b: Permission denied\n$")

    def test_no_name_can_drive_the_terminal(self):
        for name in b"\x1b]0;x\x07", b"a\nb'\\", "\u009b2J".encode(), b"\x9b\xff", b"a $b", b"\r7":
            message = self.failure(name)
            quoted = re.fullmatch(b"aeshashsum: ([ -~]+): No such file or directory\n", message)
            self.assertEqual(self.output_of("bash", "-c", b"printf %s " + quoted[1]), name)
            for arguments in [b"--" + name], ["-a", name], ["-c", name], [b"-" + name]:
                self.assertRegex(self.failure(*arguments), b"^[ -~]+\n$")
        self.assertIn("aeshashsum: é:".encode(), self.failure("é"))

    def test_progress_shows_on_a_terminal_only_and_is_erased(self):
        def start(*options):
            screen, terminal = pty.openpty()
            self.addCleanup(os.close, screen)
            process = self.start(AESHASHSUM, *options, "file", "-", stderr=terminal)
            os.close(terminal)
            return process, screen

        def rest_of(screen):
            text = b""
            with contextlib.suppress(OSError):
                while more := os.read(screen, 4096):
                    text += more
            return text

        self.write("file", bytes(200_000))
        piped = self.start(AESHASHSUM, "file", "-")
        silent, blank_screen = start("--no-progress")
        shown, screen = start()
        self.assertTrue(select.select([screen], [], [], PATIENCE)[0])
        listed = line(bytes(200_000), "file") + line(b"", "-")
        self.assertEqual(self.finish(shown)[:2], (0, listed))
        self.assertRegex(rest_of(screen), rb"\r1 file, 0.2 MB, [\d.]+ MB/s(.*)\r +\r$")
        self.assertEqual(self.finish(piped), (0, listed, b""))
        self.finish(silent)
        self.assertEqual(rest_of(blank_screen), b"")


if __name__ == "__main__":
    unittest.main()

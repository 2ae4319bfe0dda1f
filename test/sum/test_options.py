"""The options that sha256sum lacks, and the messages."""

import contextlib
import fcntl
import hashlib
import os
import pty
import re
import select
import struct
import termios
import tty
import unittest

from command import AESHASHSUM, TIMEOUT, SumTest, line
from support import ROOT


def read_to_end(screen):
    text = b""
    with contextlib.suppress(OSError):
        while more := os.read(screen, 4096):
            text += more
    return text


class OptionTest(SumTest):
    def test_bad_options_are_named(self):
        verity = "-a fsverity-sha256"
        for arguments, message in {
            "-a md5": "md5: no such algorithm",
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
            "-x .": "--one-file-system needs --recursive",
            "-c --audit list": "--audit cannot be used with --check",
            "--audit a --audit b": "--audit can be given only once",
            "--audit a --ignore-missing": "--ignore-missing cannot be used with --audit",
            "--audit a -o -": "--output needs a file",
            "-c -o new": "--output cannot be used with --check",
            "-C none file": "none: No such file",
            "-C .": "--directory needs --recursive, or a file",
            "-r": "--recursive needs a folder",
            "-a sha256 -a sha512": "--algorithm can be given only once",
            "--list -c": "--check cannot be used with --list",
            "--list -a sha256": "--algorithm cannot be used with --list",
            "--list file": "no file can be named beside --list",
            "--audit a --tag": "--tag needs --output",
            "--audit a --accept b": "--accept needs --update",
            "--audit a --only=": "--only needs a path",
            "--audit a -o /dev/stdout": "--output needs a file",
            "-c --json --status": "--json cannot be used with --status",
            "--force file": "--force needs --output",
            "--audit a --dry-run": "--dry-run needs --update",
            "--audit a --no-strict": "--no-strict cannot be used with --audit",
            "--update a --status": "--status cannot be used with --update",
            "-as3-sha256 --part-size 5M --part-size 6M": "--part-size can be given only once",
            "--json": "--json needs --check or --audit",
            "--part-size 5M": "--part-size needs --algorithm s3-sha256",
            "-a dropbox-sha256 --part-size 4M": "--part-size needs",
            "--part-size 1023": "--part-size takes from 1K to 5G",
            "--part-size 5121M": "--part-size takes",
            "--part-size 5MB": "--part-size takes",
            "--part-size 17179869185G": "--part-size takes",
            "--a=sha512": "unknown or ambiguous",
            "--files0-from none": "none: No such file",
        }.items():
            self.assertIn(message, self.failure(*arguments.split()).decode())

    def test_the_help_and_the_man_page_have_every_option(self):
        options = re.findall(
            r'{"([\w-]{2,})", (?:0|...), [A-Z]', (ROOT / "src/sum/options.c").read_text()
        )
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

    def test_no_name_can_drive_the_terminal(self):
        for name in b"\x1b]0;x\x07", b"a\nb'\\", "\u009b2J".encode(), b"\x9b\xff", b"a $b", b"\r7":
            message = self.failure(name)
            quoted = re.fullmatch(b"aeshashsum: ([ -~]+): No such file or directory\n", message)
            self.assertEqual(self.output_of("bash", "-c", b"printf %s " + quoted[1]), name)
            for arguments in [b"--" + name], ["-a", name], ["-c", name], [b"-" + name]:
                self.assertRegex(self.failure(*arguments), b"^[ -~]+\n$")
        self.assertIn("aeshashsum: é:".encode(), self.failure("é"))

    def test_no_name_in_a_line_can_drive_a_terminal(self):
        name = b"a\x1b[2J\xc2\x9b\xff\\" + "é".encode()
        shown = b"a\\033[2J\\302\\233\\377\\\\" + "é".encode()
        self.write(b"top/" + name, "")
        self.write("list", self.sum("-C", "top", "-r"))
        self.write("old", line(b"", "\x07/é"))
        for arguments, expected in [
            (["-r"], b"\\" + line(b"", shown)),
            (["-c", "list"], b"\\" + shown + b": OK\n"),
            (["--audit", "old"], "\\\\007/é: MISSING\n\\".encode() + shown + b": NEW\n"),
        ]:
            screen, terminal = pty.openpty()
            tty.setraw(terminal)
            self.attempt("-C", "top", *arguments, stdout=terminal, environment={"LC_ALL": "C"})
            os.close(terminal)
            self.assertEqual(read_to_end(screen), expected)
            os.close(screen)

    def test_an_option_that_served_no_line_is_named(self):
        self.write("file", "")
        listed = self.sum("--tag", "file")
        for option in "--salt=00", "--part-size=5M", "--algorithm=sha512":
            status, _, messages = self.attempt("-c", option, given=listed)
            self.assertEqual(status, 0)
            self.assertRegex(messages.decode(), option.split("=")[0] + ".* served no line")

    def test_under_a_name_of_coreutils_only_that_algorithm_passes(self):
        self.write("top/a", "one")
        self.write("top/b", "two")
        link = self.folder / "sha256sum"
        link.symlink_to(AESHASHSUM)
        for other in ["-a", "sha512", "--tag"], ["-a", "s3-sha256", "--untagged"]:
            self.write("list", line(b"one", "top/a") + self.sum(*other, "top/b"))
            status, output, messages = self.finish(self.start(link, "-c", "list"))
            self.assertEqual((status, output), (0, b"top/a: OK\n"))
            self.assertRegex(messages, b"another algorithm.*\n.*1 line is improperly")
            for arguments in ["--audit", "list", "top"], ["-c", *other[:2], "list"]:
                self.assertEqual(self.finish(self.start(link, *arguments))[0], 1)
        value = self.listed().split()[-2]
        self.assertEqual(self.finish(self.start(link, "--expect", value, "top/b"))[:2], (1, b""))

    def test_the_commands_name_picks_the_algorithm(self):
        self.write("file", "text")
        for name in "sha224", "sha256", "sha384", "sha512", "md5", "sha1", "b2":
            link = self.folder / f"{name}sum"
            link.symlink_to(AESHASHSUM)
            status, output, messages = self.finish(self.start(link, "file"))
            if name in ("md5", "sha1", "b2"):
                self.assertEqual((status, output), (1, b""))
                self.assertIn(b"not offered", messages)
            else:
                self.assertEqual(
                    output, f"{hashlib.new(name, b'text').hexdigest()}  file\n".encode()
                )


class ProgressTest(SumTest):
    def on_terminal(self, *arguments, columns=80, echo=True):
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", 24, columns, 0, 0))
        if not echo:
            tty.setcbreak(terminal)
        process = self.start(AESHASHSUM, *arguments, stderr=terminal)
        os.close(terminal)
        return process, screen

    def first_of(self, screen):
        self.assertTrue(select.select([screen], [], [], TIMEOUT)[0])
        return os.read(screen, 4096)

    def test_it_shows_only_on_a_terminal_that_is_free_and_is_erased(self):
        self.write("file", bytes(200_000))
        piped = self.start(AESHASHSUM, "file", "-")
        silent = [self.on_terminal("--no-progress", "file", "-")]
        silent += [self.on_terminal("file", "-", echo=False)]
        shown, screen = self.on_terminal("file", "-")
        text = self.first_of(screen)
        listed = line(bytes(200_000), "file") + line(b"", "-")
        self.assertEqual(self.finish(shown)[:2], (0, listed))
        self.assertRegex(text + read_to_end(screen), rb"\r1 file, 0.2 MB, [\d.]+ MB/s(.*)\r +\r$")
        self.assertEqual(self.finish(piped), (0, listed, b""))
        for process, blank_screen in silent:
            self.finish(process)
            self.assertEqual(read_to_end(blank_screen), b"")

    def test_it_gives_the_share_and_the_time_left_within_the_width(self):
        os.truncate(self.write("huge", ""), 500 * 10**9)
        _, wide = self.on_terminal("huge")
        _, narrow = self.on_terminal("huge", columns=20)
        self.assertRegex(self.first_of(wide), rb"^\r\d+%, \d+:\d\d:\d\d left, 0 files, ")
        self.assertEqual(len(self.first_of(narrow).split(b"\r")[1]), 19)


if __name__ == "__main__":
    unittest.main()

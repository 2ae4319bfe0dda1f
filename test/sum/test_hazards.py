"""Files that fail, change or block, and a process that is short of everything."""

import fcntl
import os
import re
import shutil
import subprocess
import time
import unittest
from pathlib import Path

from command import AESHASHSUM, PATIENCE, SumTest, line
from support import plain_build_only

MIB = 1 << 20
HUGE = 100 * 10**9


def figure(process, file, name):
    return int(re.search(rf"{name}:\s*(\d+)", Path(f"/proc/{process.pid}/{file}").read_text())[1])


class HazardTest(SumTest):
    def wait_until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.002)

    def wait_for_reading(self, process, size):
        self.wait_until(lambda: figure(process, "io", "rchar") >= size)

    def sparse(self, name, size):
        path = self.write(name, b"")
        os.truncate(path, size)
        return path

    def test_a_read_error_is_reported_and_the_rest_goes_on(self):
        self.write("file", "")
        for digest in "sha256", "sha256-sms":
            options = ["-a", digest, "--untagged", "/proc/self/mem", "file"]
            messages = self.failure(*options, output=line(b"", "file"))
            self.assertEqual(messages, b"aeshashsum: /proc/self/mem: Input/output error\n")

    def test_a_failed_write_is_reported_once_and_the_rest_goes_on(self):
        self.write("file", "")
        with open("/dev/full", "wb") as full:
            self.assertIn(b"write error: No space", self.failure("file", stdout=full))
            messages = self.failure(*["file"] * 200, "none", stdout=full)
        self.assertRegex(messages, b"^aeshashsum: write error: .*\naeshashsum: none: .*\n$")

    def test_closed_streams_are_not_taken_for_files(self):
        def closing(stream):
            return ["sh", "-c", f'exec "$0" "$@" {stream}&-']

        self.write("file", "text")
        listed = line(b"text", "file")
        self.assertIn(b"-: Bad file", self.failure("file", "-", before=closing("<"), output=listed))
        self.assertIn(b"write error", self.failure("file", before=closing(">")))
        self.sum("-c", "--status", before=closing(">"), given=listed)

    def test_a_file_that_changes_gets_no_digest(self):
        """The line for the first file meets a full pipe, which stops the reading of the second."""

        def rewrite(path):
            with path.open("r+b") as file:
                file.write(b"new")

        self.write("first", "")
        changes = [lambda path: os.truncate(path, 9), lambda path: os.truncate(path, HUGE), rewrite]
        for digest in "sha256", "fsverity-sha256":
            for change in changes:
                path = self.sparse("second", 2 * MIB)
                os.utime(path, (0, 0))
                reader, writer = os.pipe()
                os.write(writer, bytes(fcntl.fcntl(writer, fcntl.F_GETPIPE_SZ)))
                process = self.start(AESHASHSUM, "-j1", "-a", digest, "first", path, stdout=writer)
                os.close(writer)
                self.wait_for_reading(process, 220_000)
                change(path)
                with open(reader, "rb") as output:
                    self.assertEqual(output.read().count(b"\n"), 1)
                status, _, messages = self.finish(process)
                self.assertEqual(status, 1)
                self.assertIn(b"second': the file changed while it was read", messages)

    def test_a_file_that_shrinks_under_several_threads(self):
        path = self.sparse("huge", HUGE)
        process = self.start(AESHASHSUM, "-j4", "-a", "fsverity-sha256", "huge")
        self.wait_for_reading(process, 4 * MIB)
        self.assertGreaterEqual(figure(process, "status", "Threads"), 4)
        os.truncate(path, 9 * MIB + 1)
        message = b"aeshashsum: huge: the file changed while it was read\n"
        self.assertEqual(self.finish(process), (1, b"", message))

    def test_pipes_are_read_in_their_turn(self):
        """One writer fills them in order, and makes the last file only at the end."""
        for name in "one", "two":
            os.mkfifo(self.folder / name)
        self.write("early", "")
        self.start("sh", "-c", "head -c 200000 /dev/zero >one; { sleep 0.1; echo 3 >late; } >two")
        expected = [(b"", "early"), (bytes(200_000), "one"), (b"", "two"), (b"3\n", "late")]
        expected += [(b"in", "-"), (b"", "/dev/null")]
        output = self.sum("-j4", *[name for _, name in expected], given=b"in")
        self.assertEqual(output, b"".join(line(*entry) for entry in expected))

    def test_an_answer_does_not_wait_for_the_next_name(self):
        names, listed = self.write_random([5, 400_000, 0])
        process = self.start(AESHASHSUM, "--files0-from=-", bufsize=0)
        for name, expected in zip(names, listed.splitlines(keepends=True)):
            process.stdin.write(name.encode() + b"\0")
            self.assertEqual(process.stdout.readline(), expected)
        self.assertEqual(self.finish(process), (0, b"", b""))

    def test_files_that_misstate_their_size(self):
        names = ["/proc/version", "/proc/filesystems", "/sys/devices/system/cpu/online"]
        self.assertEqual(self.sum(*names), b"".join(line(Path(n).read_bytes(), n) for n in names))

    def test_a_block_device(self):
        image = self.write("image", self.random.randbytes(3 * MIB + 512))
        losetup = shutil.which("losetup", path="/usr/sbin:/sbin") or "false"
        status, device, _ = self.finish(self.start(losetup, "--find", "--show", "-r", image))
        if status != 0:
            self.skipTest("this user cannot make a loop device")
        self.addCleanup(subprocess.run, [losetup, "--detach", device.strip()], check=True)
        for digest in "sha256", "fsverity-sha256":
            words = self.sum("-j3", "-a", digest, "--untagged", device.strip(), "image").split()
            self.assertEqual(words[0], words[2])

    def test_a_long_line_is_refused(self):
        self.write("file", "")
        comment = b"#" * MIB
        self.assertEqual(self.sum("-c", given=comment + b"\n" + line(b"", "file")), b"file: OK\n")
        self.write("list", line(b"", "file") + comment + b"#\n" + line(b"", "file"))
        self.assertIn(b"longer than 1 MiB", self.failure("-c", "list", output=b"file: OK\n"))
        self.assertIn(b"longer than 1 MiB", self.failure("-c", "/dev/zero"))
        self.assertIn(b"longer than 1 MiB", self.failure("--files0-from", "list"))
        name = "n" * 9000
        verdict = f"{name}: FAILED open or read\n".encode()
        self.assertIn(b"n...: File name", self.failure("-c", given=line(b"", name), output=verdict))

    def test_few_descriptors(self):
        names, listed = self.write_random([40_000] * 100)
        self.write("list", listed)
        deep = self.write("deep/" * 40 + "file", "").relative_to(self.folder)
        taken = "3<list 4<list 5<list 6<list 7<list 8<list 9<list"
        for limit in 32, 14:
            before = ["sh", "-c", f'exec {taken}; ulimit -n {limit}; exec "$0" "$@"']
            output = self.sum("-j8", "-r", *names, "deep", before=before)
            self.assertEqual(output, listed + line(b"", deep))
            self.sum("-j8", "-c", "list", "list", before=before)

    @plain_build_only
    def test_no_thread_can_start(self):
        names, listed = self.write_random([3 * MIB, MIB] + [100] * 100)
        verity = ["-a", "fsverity-sha256", names[0]]
        self.folder.chmod(0o755)
        program = shutil.copy(AESHASHSUM, self.folder)
        # The limit does not bind root.
        limited = ["setpriv", "--reuid=65533"] * (os.geteuid() == 0) + ["prlimit", "--nproc=0"]
        self.assertNotEqual(self.finish(self.start(*limited, "sh", "-c", ": & wait"))[0], 0)
        self.assertEqual(self.output_of(*limited, program, "-j4", *names), listed)
        self.assertEqual(self.output_of(*limited, program, "-j4", *verity), self.sum(*verity))

    @plain_build_only
    def test_memory_is_bounded_behind_a_huge_file(self):
        self.sparse("huge", HUGE)
        self.write("small", "")
        self.write("names", "huge\0" + ("./" * 200 + "small\0") * 100_000)
        for digest in "sha256", "fsverity-sha512":
            process = self.start(AESHASHSUM, "-j2", "-a", digest, "--files0-from=names")
            self.wait_for_reading(process, 200 * MIB)
            self.assertLess(figure(process, "status", "VmHWM"), (16 + 2 * 4) * 1024)
            process.kill()


if __name__ == "__main__":
    unittest.main()

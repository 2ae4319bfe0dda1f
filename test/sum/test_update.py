"""--update, and --accept."""

import fcntl
import os
import signal
import unittest

from command import AESHASHSUM, HUGE, MIB, TreeTest, line, sha256
from support import OBEYING_MODES


class UpdateTest(TreeTest):
    def test_it_only_adds_and_reads_only_what_it_adds(self):
        self.plant({"a": "4", "damaged": "2", "new": "3", "new.tmp": ""})
        (self.folder / "top/damaged").chmod(0)
        old = (
            b"# kept\r\n" + line(b"4", "a") + line(b"0", "gone") + line(b"1", "./damaged").rstrip()
        )
        self.write("list", old)
        for message in b"aeshashsum: added 1 file\n", b"aeshashsum: added 0 files\n":
            result = self.update("--exclude=*.tmp", before=OBEYING_MODES)
            self.assertEqual(result, (0, b"", message))
            self.assertEqual(self.listed(), old + b"\n" + line(b"3", "new"))

    def test_new_lines_are_like_the_old(self):
        self.plant({"a": "1", "b": "2"})
        for style in ["-a", "sha512"], ["--tag"], ["-a", "fsverity-sha256"]:
            self.sum("-C", "top", *style, "-o", "list", "--force", "a")
            self.update()
            self.assertEqual(self.listed(), self.sum("-C", "top", *style, "a", "b"))
        self.write("list", sha256(b"1") + b" a\n")
        self.update()
        self.assertEqual(self.listed(), sha256(b"1") + b" a\n" + sha256(b"2") + b" b\n")

    def test_any_doubt_leaves_the_list_alone(self):
        self.plant({"a": "1", "b": "2"})
        good = line(b"1", "a")
        for old in good + b"junk\n", good.replace(b"\n", b"\0") * 2, good.replace(b"\n", b"\r") * 2:
            for text in old, b"# comment\r" + old:
                self.write("list", text)
                self.assertEqual((self.update()[0], self.listed()), (1, text))

    def assert_refused(self, cause, *arguments):
        old = self.listed()
        status, _, messages = self.update(*arguments)
        self.assertEqual((status, self.listed()), (1, old))
        self.assertIn(cause, messages)

    def test_the_tree_under_another_name_is_refused(self):
        old = self.plant_and_list({"a": "1"})
        status, _, messages = self.attempt(
            "--update=../list", "../top", before=["env", "--chdir=top"]
        )
        self.assertEqual((status, self.listed()), (1, old))
        self.assertIn(b"no listed file matches", messages)

    def test_a_list_with_other_parameters_is_refused(self):
        parameters = ["--salt=ab", "--block-size=1024"]
        for tree in {"a": "1"}, {"empty": ""}:
            self.plant_and_list(tree, "-a", "fsverity-sha256", *parameters)
            self.write("top/new", "2")
            for some in parameters:
                self.assert_refused(b"--salt and --block-size", some)
            self.assertEqual((self.update(*parameters)[0], self.audit(*parameters)[0]), (0, 0))
        self.plant_and_list({"a": "1"})
        self.assert_refused(b"are for fs-verity", *parameters)

    def test_a_large_listed_file_is_not_read_if_a_small_one_matches(self):
        self.plant({"new": "1", "small": "2"})
        self.sparse("top/huge", 100 * HUGE)
        self.write("list", line(b"0", "huge") + line(b"2", "small"))
        self.assertEqual(self.update()[0], 0)

    def test_an_unreadable_file_fails_it_but_the_rest_is_kept(self):
        old = self.plant_and_list({"a": "1"})
        self.plant({"a": "1", "b": "2", "c": "3"})
        (self.folder / "top/b").chmod(0)
        self.assertEqual(self.update(before=OBEYING_MODES)[0], 1)
        self.assertEqual(self.listed(), old + line(b"3", "c"))
        other = self.write("other", line(b"2", "b"))
        self.assertEqual(self.update("-o", other, before=OBEYING_MODES)[0], 1)
        self.assertEqual(self.listed("other"), line(b"2", "b"))
        (self.folder / "top/b").chmod(0o644)
        self.assertEqual((self.update()[0], self.audit()[0]), (0, 0))

    def test_a_signal_fails_it_but_what_is_finished_is_kept(self):
        default = ["env", "--default-signal"]
        for number in signal.SIGINT, signal.SIGTERM:
            old = self.plant_and_list({"a": "1", "z": "3"})
            self.write("top/b", "2")
            self.sparse("top/huge", HUGE)
            for count in range(300):  # These hold the walk back, so that it never sees z.
                self.write(f"top/y{count}", "")
            process = self.start(
                *default, AESHASHSUM, "--sequential", "-Ctop", "--update=list", "--accept=z"
            )
            self.wait_for_reading(process, 20 * MIB)
            process.send_signal(number)
            status, _, messages = self.finish(process)
            self.assertEqual((status, self.listed()), (1, old + line(b"2", "b")))
            self.assertIn(b"interrupted", messages)
            self.write("top/huge", "")
            self.assertEqual(self.update()[2], b"aeshashsum: added 301 files\n")
            self.assertCountEqual(os.listdir(self.folder), ["list", "top"])

    def test_it_waits_for_the_lock_and_then_reads_the_new_list(self):
        old = self.plant_and_list({"a": "1"})
        self.write("top/b", "2")
        with open(self.folder / "list", "rb") as locked:
            fcntl.flock(locked, fcntl.LOCK_EX)
            process = self.start(AESHASHSUM, "-Ctop", "--update=list", bufsize=0)
            self.assertIn(b"waiting", process.stderr.readline())
            self.write("next", old + line(b"0", "other")).rename(self.folder / "list")
        self.assertEqual(self.finish(process)[0], 0)
        self.assertEqual(self.listed(), old + line(b"0", "other") + line(b"2", "b"))


class AcceptTest(TreeTest):
    def test_it_rewrites_and_drops_only_at_or_beneath_its_paths_and_names_each(self):
        before = {"a": "1", "b": "2", "d/e": "3", "d/f": "4", "d/g": "5", "d/x": "6", "dd": "7"}
        self.write("list", b"# note\n" + self.plant_and_list(before, "."))
        self.plant({"a": "edit", "b": "rot", "d/e": "edit", "d/g": "5", "dd": "7", "new": "8"})
        status, output, messages = self.update("--accept=a", "--accept=d/", "--exclude=x", ".")
        self.assertEqual(
            (status, output), (0, b"./a: REWRITTEN\n./d/e: REWRITTEN\n./d/f: DROPPED\n")
        )
        self.assertIn(b"added 1 file, rewrote 2 lines, dropped 1", messages)
        after = {**before, "a": "edit", "d/e": "edit", "new": "8"}
        del after["d/f"]
        lines = [line(content.encode(), "./" + name) for name, content in after.items()]
        self.assertEqual(self.listed(), b"# note\n" + b"".join(lines))

    def test_the_only_line_can_be_rewritten_but_not_dropped(self):
        self.plant_and_list({"a": "1"})
        self.write("top/a", "2")
        self.assertEqual((self.update("--accept=a")[0], self.listed()), (0, line(b"2", "a")))
        self.plant({})
        self.assertEqual((self.update("--accept=a")[0], self.listed()), (1, line(b"2", "a")))

    def test_what_was_not_seen_is_not_dropped(self):
        old = self.plant_and_list({"a": "1", "d/b": "2", "e/c": "3"})
        (self.folder / "top/d").chmod(0)
        self.assertEqual(self.update("--accept=d", before=OBEYING_MODES)[0], 1)
        self.assertIn(b"outside the folders", self.update("--accept=a", "e")[2])
        status, _, messages = self.update("--accept=typo", "e")
        self.assertEqual((status, self.listed()), (1, old))
        self.assertIn(b"typo: --accept found no line or file", messages)


if __name__ == "__main__":
    unittest.main()

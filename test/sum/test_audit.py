"""--audit against a simple model, and --update."""

import collections
import os
import shutil
import unittest

from command import SumTest, line, sha256
from support import OBEYING_MODES

ROUNDS = int(os.environ.get("AESHASH_TEST_ROUNDS", "1"))


def model(before, after):
    """The audit's lines for two trees, each a dictionary of contents."""
    verdicts = {name: "CHANGED" for name in before if after.get(name, before[name]) != before[name]}
    missing = collections.defaultdict(list)
    for name in sorted(before.keys() - after.keys()):
        missing[before[name]].append(name)
    for name in sorted(after.keys() - before.keys()):
        origins = missing[after[name]]
        verdicts[name] = f"MOVED from {origins.pop(0)}" if origins else "NEW"
    verdicts |= {name: "MISSING" for names in missing.values() for name in names}
    return "".join(f"{name}: {verdicts[name]}\n" for name in sorted(verdicts)).encode()


class TreeTest(SumTest):
    def plant(self, tree):
        shutil.rmtree(self.folder / "top", ignore_errors=True)
        (self.folder / "top").mkdir()
        for name, content in tree.items():
            self.write("top/" + name, content)

    def audit(self, *arguments, **options):
        return self.attempt("-C", "top", "--audit", "list", *arguments, **options)

    def listed(self, name="list"):
        return (self.folder / name).read_bytes()


class AuditTest(TreeTest):
    def random_files(self, count):
        """Few contents, so that many files are alike."""
        choice = self.random.choice
        return {
            choice(["", "d/", "d.d/", "d/d/"]) + choice("abc é") + choice("012345"): choice(
                "uvwxyz"
            )
            for _ in range(count)
        }

    def test_random_trees_and_edits(self):
        for _ in range(40 * ROUNDS):
            before = self.random_files(self.random.randint(1, 30))
            kept = self.random.choice([1, 1, 0.9, 0.5])
            after = {name: text for name, text in before.items() if self.random.random() < kept}
            after |= self.random_files(self.random.choice([0, 0, 1, 10]))
            self.plant(before)
            lines = self.sum("-C", "top", "-r", *self.random.choice([[], ["."], ["--tag"]]))
            lines = lines.splitlines(keepends=True)
            self.write("list", b"".join(self.random.sample(lines, len(lines))))
            self.plant(after)
            expected = model(before, after)
            self.assertEqual(self.audit("-o", "new")[:2], (bool(expected), expected))
            tag = ["--tag"] * lines[0].startswith(b"SHA256")
            self.assertEqual(self.listed("new"), self.sum("-C", "top", "-r", *tag))

    def test_the_totals_and_the_escaping(self):
        self.plant({"same": "1", "changed": "2", "gone": "3", "from\n": "4"})
        self.sum("-C", "top", "-r", "-o", "list")
        self.plant({"same": "1", "changed": "5", "new": "6", "to\\": "4"})
        lines = b"changed: CHANGED\ngone: MISSING\nnew: NEW\n\\to\\\\: MOVED from from\\n\n"
        status, output, messages = self.audit()
        self.assertEqual((status, output), (1, lines))
        self.assertIn(b"1 unchanged, 1 changed, 1 missing, 1 new, 1 moved, 0 unreadable", messages)
        self.assertEqual(self.audit("--status"), (1, b"", b""))

    def test_a_list_of_several_algorithms(self):
        self.plant({"a": "1", "b": "2"})
        sha512 = self.sum("-C", "top", "-a", "sha512", "a", "b")
        self.write("list", line(b"1", "a") + sha512)
        self.assertEqual(self.audit()[:2], (0, b""))
        self.plant({"a": "1", "c": "2"})
        self.assertEqual(self.audit()[:2], (1, b"c: MOVED from b\n"))

    def test_two_lines_for_a_file_must_both_hold(self):
        self.plant({"a": "1"})
        for contents in [b"1", b"2"], [b"2", b"1"]:
            self.write("list", b"".join(line(content, "a") for content in contents))
            self.assertEqual(self.audit()[:2], (1, b"a: CHANGED\n"))

    def test_the_list_and_excluded_names_count_on_neither_side(self):
        self.plant({"a": "1", "new.tmp": "2", "cache/new": ""})
        others = ["SUMS", "old.tmp", "cache/old"]
        self.write("top/SUMS", line(b"1", "./a") + b"".join(line(b"", name) for name in others))
        options = ["--quiet", "--exclude=*.tmp", "--exclude=cache"]
        self.assertEqual(self.sum("-C", "top", "--audit", "top/SUMS", *options), b"")

    def test_a_line_that_is_not_understood_fails_it(self):
        self.plant({"a": "1"})
        for junk in b"junk\n", sha256(b"")[:32] + b"  b\n", line(b"1", "a\0hidden"):
            self.write("list", line(b"1", "a") + junk)
            status, output, messages = self.audit("-o", "new")
            self.assertEqual((status, output), (1, b""))
            self.assertIn(b"list: 2: ", messages)
            self.assertFalse((self.folder / "new").exists())

    def test_a_line_that_points_outside_is_an_error_and_is_not_read(self):
        self.plant({"d/a": "1"})
        os.mkfifo(self.folder / "pipe")
        for name in "../pipe", self.folder / "pipe", "d/../../pipe", "e/a":
            self.write("list", line(b"1", "d/a") + line(b"", name))
            status, output, messages = self.audit("d")
            self.assertEqual((status, output), (1, b""))
            self.assertIn(b"outside the folders", messages)

    def test_what_cannot_be_read_is_not_missing(self):
        self.plant({"a": "1", "d/b": "2", "dd": "3"})
        self.sum("-C", "top", "-r", "-o", "list")
        for name in "a", "d":
            (self.folder / "top" / name).chmod(0)
        (self.folder / "top/dd").unlink()
        status, output, messages = self.audit(before=OBEYING_MODES)
        lines = b"a: FAILED open or read\nd/b: FAILED open or read\ndd: MISSING\n"
        self.assertEqual((status, output), (1, lines))
        self.assertIn(b"d: Permission denied", messages)

    def test_a_link_in_a_files_place_is_not_the_file(self):
        self.plant({})
        self.write("original", "1")
        (self.folder / "top/a").symlink_to("../original")
        self.write("list", line(b"1", "a"))
        self.assertEqual(self.audit()[:2], (1, b"a: MISSING\n"))
        self.assertEqual(self.audit("-L")[:2], (0, b""))


class UpdateTest(TreeTest):
    def update(self, *arguments, **options):
        return self.attempt("-C", "top", "--update", "list", *arguments, **options)

    def test_it_only_adds_and_reads_only_what_it_adds(self):
        self.plant({"damaged": "2", "new": "3", "new.tmp": ""})
        (self.folder / "top/damaged").chmod(0)
        old = b"# kept\r\n" + line(b"0", "gone") + line(b"1", "./damaged").rstrip()
        self.write("list", old)
        for message in b"aeshashsum: added 1 file\n", b"aeshashsum: added 0 files\n":
            result = self.update("--exclude=*.tmp", before=OBEYING_MODES)
            self.assertEqual(result, (0, b"", message))
            self.assertEqual(self.listed(), old + b"\n" + line(b"3", "new"))

    def test_new_lines_are_like_the_old(self):
        self.plant({"a": "1", "b": "2"})
        for style in ["-a", "sha512"], ["--tag"], ["-a", "fsverity-sha256"]:
            self.sum("-C", "top", *style, "-o", "list", "a")
            self.update()
            self.assertEqual(self.listed(), self.sum("-C", "top", *style, "a", "b"))
        self.write("list", sha256(b"1") + b" a\n")
        self.update()
        self.assertEqual(self.listed(), sha256(b"1") + b" a\n" + sha256(b"2") + b" b\n")

    def test_any_doubt_leaves_the_list_alone(self):
        self.plant({"a": "1", "b": "2"})
        good = line(b"1", "a")
        for old in good + b"junk\n", good.replace(b"\n", b"\0") * 2, good.replace(b"\n", b"\r") * 2:
            self.write("list", old)
            self.assertEqual((self.update()[0], self.listed()), (1, old))
        self.write("list", good)
        (self.folder / "top/b").chmod(0)
        self.assertEqual((self.update(before=OBEYING_MODES)[0], self.listed()), (1, good))


if __name__ == "__main__":
    unittest.main()

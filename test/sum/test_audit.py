"""--audit, case by case. test_model.py tries it on random trees."""

import base64
import json
import os
import unittest

from command import TreeTest, line, sha256
from support import OBEYING_MODES


class AuditTest(TreeTest):
    def test_the_totals_and_the_escaping(self):
        self.plant({"same": "1", "changed": "2", "gone": "3", "from\n": "4"})
        self.sum("-C", "top", "-r", "-o", "list")
        self.plant({"same": "1", "changed": "5", "new": "6", "to\\": "4"})
        lines = b"changed: CHANGED\ngone: MISSING\nnew: NEW\n\\to\\\\: MOVED from from\\n\n"
        status, output, messages = self.audit()
        self.assertEqual((status, output), (1, lines))
        totals = b"1 unchanged, 1 changed, 1 missing, 1 new, 1 moved, 0 unreadable, 0 left out"
        self.assertIn(totals, messages)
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

    def test_only_the_lists_own_entry_is_excused(self):
        listed = self.plant_and_list({"a": "1"})
        own = ["-C", "top", "--audit", "top/SUMS"]
        self.write("top/SUMS", listed)
        self.assertEqual(self.attempt(*own)[:2], (0, b""))
        self.write("top/d/SUMS", listed)
        os.link(self.folder / "top/SUMS", self.folder / "top/hard")
        (self.folder / "top/soft").symlink_to("SUMS")
        self.assertEqual(self.attempt(*own, "-L")[:2], (1, b"d/SUMS: NEW\nhard: NEW\nsoft: NEW\n"))

    def test_a_listed_file_is_not_excused_as_the_list_or_the_output(self):
        listed = self.plant_and_list({"a": "1", "b": "2"})
        with open(self.folder / "top/a", "wb") as output:
            self.assertEqual(self.audit(stdout=output)[0], 1)
        self.write("top/a", listed)
        self.assertEqual(self.attempt("-C", "top", "--audit", "top/a")[:2], (1, b"a: CHANGED\n"))

    def test_the_line_that_sha256sum_writes_for_its_own_output_is_left_out(self):
        self.plant({"a": "1", "m": "", "z": "2"})
        self.output_of("sh", "-c", "cd top; sha256sum * >m")
        status, _, messages = self.attempt("-C", "top", "--audit", "top/m")
        self.assertEqual(status, 0)
        self.assertRegex(messages, b"2 unchanged.* 1 left out")

    def test_only_limits_both_sides(self):
        self.plant_and_list({"a": "1", "d/e/b": "2", "d/f": "3", "dd/c": "4"})
        self.plant({"a": "rot", "d/e/b": "2", "d/new": "", "dd/c": "4", "locked/x": ""})
        (self.folder / "top/locked").chmod(0)
        status, _, messages = self.audit("--only=./d/e/", "--only=dd/c", before=OBEYING_MODES)
        self.assertEqual(status, 0)
        self.assertRegex(messages, b"^aeshashsum: 2 unchanged.* 2 left out\n$")
        self.assertEqual(self.audit("--only=d")[:2], (1, b"d/f: MISSING\nd/new: NEW\n"))
        status, _, messages = self.audit("--only=dd", "--only=typo")
        self.assertEqual(status, 1)
        self.assertIn(b"typo: --only found no line or file", messages)

    def test_the_lines_outside_the_folders_get_one_message(self):
        self.plant_and_list({"a": "1", "b": "2", "c": "3", "d/e": "4"})
        status, _, messages = self.audit("d")
        self.assertEqual((status, len(messages.splitlines())), (1, 2))
        self.assertIn(b"a: the first of 3 listed files outside the folders", messages)

    def test_a_folder_above_the_operand_excuses_no_line(self):
        self.plant_and_list({".s/t/a": "1", ".s/t/b": "2", ".s/u/c": "3"})
        (self.folder / "top/.s/t/b").unlink()
        status, output, messages = self.audit("--exclude=.*", ".s/t")
        self.assertEqual((status, output), (1, b".s/t/b: MISSING\n"))
        self.assertIn(b"1 listed file outside", messages)

    def test_the_present_list_keeps_the_comments_and_what_was_left_out(self):
        self.plant({"a": "1", "b": "new", "c": "edited", "x": "rot"})
        kept = sha256(b"4").upper() + b" *./x\n# last\n"
        old = line(b"1", "a") + b"# on c\n" + line(b"2", "c") + line(b"3", "gone")
        self.write("list", b"# first\n" + old + kept)
        self.assertEqual(self.audit("--exclude=x", "-o", "new")[0], 1)
        new = line(b"1", "a") + b"# on c\n" + line(b"new", "b") + line(b"edited", "c")
        self.assertEqual(self.listed("new"), b"# first\n" + new + kept)

    def test_in_place_it_only_adds(self):
        self.plant({"a": "1", "b": "2", "c": "3"})
        first, last = b"# note\r\n" + line(b"1", "./a"), sha256(b"3").upper() + b"  c\n"
        self.write("list", first + last)
        (self.folder / "link").symlink_to("list")
        self.assertEqual(self.audit("-o", "list")[:2], (1, b"b: NEW\n"))
        self.assertEqual(self.audit("-o", "list")[:2], (0, b""))
        (self.folder / "top/c").rename(self.folder / "top/d")
        os.link(self.folder / "list", self.folder / "hard")
        for name in "list", "./link", "hard":
            self.assertIn(b"the line of c would go", self.audit("-o", name)[2])
        with open(self.folder / "list", "rb") as given:
            self.attempt("-C", "top", "--audit", "-", "-o", "list", stdin=given)
        self.assertEqual(self.listed(), first + line(b"2", "b") + last)

    def test_it_converts_hashdeeps_list_which_cannot_be_extended(self):
        self.plant({"a": "1", "b": "2", "c": "3"})
        header = b"%%%% HASHDEEP-1.0\n%%%% size,sha256,filename\n## note\n"
        old = header + b"1,%s,a\n1,%s,b\n" % (sha256(b"1"), sha256(b"2"))
        self.write("list", old)
        self.assertIn(b"hashdeep", self.update()[2] + self.audit("-o", "list")[2])
        self.assertEqual(self.listed(), old)
        self.audit("--exclude=b", "-o", "new")
        self.assertEqual(self.listed("new"), b"## note\n" + self.sum("-C", "top", "-r"))
        self.assertEqual((self.audit("--exclude=c", "-olist")[0], self.listed()), (1, old))
        self.assertEqual(self.audit("--exclude=c", "-olist", "--force")[0], 0)
        self.assertEqual(self.listed(), b"## note\n" + self.sum("-Ctop", "a", "b"))

    def test_any_name_survives_json(self):
        old, new = 'x: MOVED from "y"\\\n\x1b é\U0001f600', os.fsdecode(b"\xff\xed\xa0\x80\xc3")
        self.plant_and_list({old: "1", "same": "2"})
        self.plant({new: "1", "same": "2"})
        status, output, messages = self.audit("--json")
        move, last = map(json.loads, output.decode().splitlines())
        self.assertEqual(base64.b64decode(move.pop("name_base64")), os.fsencode(new))
        self.assertEqual(move, {"name": new, "verdict": "MOVED", "from": old})
        counts = {key: count for key, count in last["totals"].items() if count}
        self.assertEqual((counts, last["passed"]), ({"unchanged": 1, "moved": 1}, False))
        self.assertEqual((status, b"unchanged" in messages), (1, False))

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


if __name__ == "__main__":
    unittest.main()

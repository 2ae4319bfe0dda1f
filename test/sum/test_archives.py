"""Ways in which an archive's audit could mislead, or its list be lost.

Each starts from the files t/a, t/b and t/sub/c, and their list L.
"""

import base64
import hashlib
import os
import shutil
import textwrap
import unittest

from command import AESHASHSUM, SumTest, line, sha256

ONE = b"one\n"
BASE64 = base64.b64encode(hashlib.sha256(ONE).digest())
AUDIT = "-C", "t", "--audit", "L"


class ArchiveTest(SumTest):
    def setUp(self):
        super().setUp()
        for name, content in {"a": ONE, "b": "two\n", "sub/c": "three\n"}.items():
            self.write("t/" + name, content)
        self.relist()

    def relist(self, *options):
        self.good = self.sum("-C", "t", "-r", *options)
        self.write("L", self.good)

    def assert_refused(self, cause, *arguments, **options):
        """The run fails for this cause, and the list stays."""
        self.assertIn(cause, self.failure(*arguments, **options))
        self.assertEqual(self.listed("L"), self.good)


class NothingUnverifiedPasses(ArchiveTest):
    def vacate(self):
        (self.folder / "t/a").unlink()
        return self.folder / "t/a"

    def test_a_listed_file_is_now_a_link_to_the_list(self):
        self.vacate().symlink_to("../L")
        self.failure(*AUDIT, output=b"a: MISSING\n")
        self.failure(*AUDIT, "-L", output=b"a: CHANGED\n")

    def test_a_listed_file_is_now_a_hard_link_to_the_list(self):
        os.link(self.folder / "L", self.vacate())
        self.failure(*AUDIT, output=b"a: CHANGED\n")

    def test_a_listed_file_is_now_a_link_to_standard_output(self):
        self.vacate().symlink_to("/dev/stdout")
        with open(self.folder / "log", "wb") as log:
            self.failure(*AUDIT, stdout=log)
            self.failure(*AUDIT, "-L", stdout=log)
        self.assertEqual(self.listed("log"), b"a: MISSING\na: CHANGED\n")

    def test_a_pattern_matches_a_folder_above_the_operand(self):
        os.renames(self.folder / "t", self.folder / ".snap/t")
        self.write("L", self.sum("-r", ".snap/t"))
        self.write(".snap/t/a", "rot")
        self.failure("--audit", "L", "--exclude", ".*", ".snap/t", output=b".snap/t/a: CHANGED\n")

    def test_a_trailing_slash_means_folders(self):
        self.write("t/a", "rot")
        self.write("t/sub/c", "rot")
        self.failure(*AUDIT, "--exclude", "*/", output=b"a: CHANGED\n")

    def test_everything_is_excluded(self):
        self.assert_refused(b"no file was verified", *AUDIT, "--exclude", "*")

    def test_an_empty_list_of_an_empty_folder(self):
        (self.folder / "mnt").mkdir()
        self.write("empty", "")
        self.assert_refused(b"no file was verified", "-C", "mnt", "--audit", "empty")

    def test_no_list_is_named(self):
        self.assert_refused(b"names no list", "-c", "--files0-from", os.devnull)

    def test_a_second_files0_from(self):
        self.write("names", "L\0")
        self.assert_refused(b"only once", "-C", "t", "-c", *["--files0-from=names"] * 2)

    def test_list_beside_check(self):
        self.assert_refused(b"--list cannot be used with --check", "-c", "--list", "L")

    def test_an_absolute_name_leaves_the_directory_through_its_parent(self):
        copy = self.folder / "copy"
        copy.mkdir()
        self.write("L", line(ONE, f"{copy}/../t/a"))
        verdict = f"{copy}/../t/a: FAILED open or read\n".encode()
        self.assertIn(b"leads outside", self.failure("-C", copy, "-c", "L", output=verdict))

    def test_a_broken_algorithm_under_the_name_sha256sum(self):
        link = self.folder / "sha256sum"
        link.symlink_to(AESHASHSUM)
        self.write("L", self.attempt("-a", "lp362", "t/a")[1])
        self.assertEqual(self.attempt("-c", "L")[0], 0)
        self.assertEqual(self.finish(self.start(link, "-c", "L"))[:2], (1, b""))


class NothingIsLost(ArchiveTest):
    def test_the_disk_is_not_mounted(self):
        (self.folder / "mnt").mkdir()
        self.assert_refused(b"would list no file", "-C", "mnt", "-r", "-o", "L")

    def test_recursion_is_forgotten(self):
        self.assert_refused(b"--directory needs --recursive", "-C", "t", "-o", "L")

    def test_the_finder_of_names_fails(self):
        self.assert_refused(b"would list no file", "--files0-from", os.devnull, "-o", "L")

    def test_the_name_of_the_list_is_forgotten(self):
        self.assert_refused(b"not a checksum list", "-o", "t/a", "t/b")
        self.assertEqual(self.listed("t/a"), ONE)

    def test_an_audit_would_overwrite_its_own_evidence(self):
        self.write("t/a", "rot")
        self.assert_refused(b"would change", *AUDIT, "-o", "L", output=b"a: CHANGED\n")

    def test_excluded_lines_stay_in_the_present_list(self):
        self.sum(*AUDIT, "--quiet", "--exclude", "sub", "-o", "M")
        self.assertEqual(self.listed("M"), self.good)

    def test_an_update_from_the_wrong_folder(self):
        self.assert_refused(b"no listed file matches", "--update", "L", "t")

    def test_an_update_without_the_salt(self):
        self.relist("-a", "fsverity-sha256", "--salt", "ab")
        self.write("t/n", "new")
        self.assert_refused(b"--salt", "-C", "t", "--update", "L")

    def test_many_updates_at_once(self):
        folders = [f"x{number}" for number in range(20)]
        for folder in folders:
            self.write(f"t/{folder}/f", folder)
        updates = [self.start(AESHASHSUM, "-C", "t", "--update", "L", name) for name in folders]
        self.assertEqual([self.finish(update)[0] for update in updates], [0] * len(folders))
        self.assertCountEqual(self.listed("L").splitlines(), self.sum("-rCt").splitlines())

    def test_dev_stdout_is_standard_output(self):
        with self.write("log", "earlier\n").open("ab") as log:
            self.sum("t/a", "-o", "/dev/stdout", stdout=log)
            log.write(b"later\n")
        self.assertEqual(self.listed("log"), b"earlier\n" + line(ONE, "t/a") + b"later\n")


class NoVerdictMisleads(ArchiveTest):
    def test_of_two_twins_one_is_lost_and_one_has_moved(self):
        self.write("t/p/x", "same")
        self.write("t/q/y", "same")
        self.relist()
        shutil.rmtree(self.folder / "t/p")
        (self.folder / "t/q").rename(self.folder / "t/r")
        self.failure(*AUDIT, output=b"p/x: MISSING\nr/y: MOVED from q/y\n")

    def test_two_unrelated_empty_files(self):
        lock = self.write("t/lock", "")
        self.relist()
        lock.rename(self.folder / "t/log")
        self.failure(*AUDIT, output=b"lock: MISSING\nlog: NEW\n")

    def test_a_clean_quiet_audit_is_silent(self):
        (self.folder / "t/link").symlink_to("nowhere")
        self.assertEqual(self.sum(*AUDIT, "--quiet") + self.sum(*AUDIT, "--quiet", "-L"), b"")


class WhatIsPublishedIsRead(ArchiveTest):
    def assert_ok(self, *arguments, **options):
        self.assertEqual(self.sum(*arguments, **options), b"t/a: OK\n")

    def test_untagged_base64(self):
        self.assert_ok("-c", given=BASE64 + b"  t/a\n")

    def test_expect_in_base64(self):
        self.assert_ok("--expect", BASE64, "t/a")

    def test_expect_in_groups(self):
        self.assert_ok("--expect", hashlib.sha256(ONE).digest().hex(" ", 4) + " ", "t/a")

    def test_gpg(self):
        groups = hashlib.sha512(ONE).digest().hex(" ", 4).upper()
        listed = textwrap.fill("t/a: " + groups, 79, subsequent_indent=" " * 5)
        self.assert_ok("-c", given=listed.encode() + b"\n")

    def test_hashdeep(self):
        header = b"%%%% HASHDEEP-1.0\n%%%% size,md5,sha256,filename\n## a remark\n"
        self.assert_ok("-c", given=header + b"4,%s,%s,t/a\n" % (b"0" * 32, sha256(ONE)))

    def test_a_digest_in_another_layout(self):
        self.assert_refused(b"--expect", "-c", given=b'"SHA256","%s","t/a"\n' % sha256(ONE))

    def test_a_percent_encoded_name(self):
        self.write("t/Icon\r", ONE)
        verdict = b"t/Icon%0D: FAILED open or read\n"
        self.assert_refused(b"percent", "-c", given=line(ONE, "t/Icon%0D"), output=verdict)


if __name__ == "__main__":
    unittest.main()

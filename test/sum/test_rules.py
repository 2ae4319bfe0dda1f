"""The rules for lists, case by case. Each starts from top/docs/d1..d3 and top/photos/p1..p3."""

import itertools
import json
import os
import shutil
import signal
import unittest

from command import AESHASHSUM, HUGE, MIB, TreeTest, line, on_share, sha256
from support import OBEYING_MODES

TREE = {f"{top}/{top[0]}{n}": f"{top[0]}{n}" for top in ("docs", "photos") for n in (1, 2, 3)}
WRITE = "-C", "top", "-r", "-o", "list"
ASIDE, FRESH = ".aeshashsum-old-list", ".aeshashsum-new-list"


class RuleTest(TreeTest):
    def setUp(self):
        super().setUp()
        self.good = self.plant_and_list(TREE)

    def relist(self, *options):
        self.good = self.write("list", self.sum("-C", "top", "-r", *options)).read_bytes()

    def move(self, old, new):
        os.renames(self.folder / old, self.folder / new)

    def assert_refused(self, cause, *arguments, **options):
        status, _, messages = self.attempt(*arguments, **options)
        self.assertEqual((status, self.listed()), (1, self.good))
        self.assertIn(cause, messages)

    def records(self, *arguments, **options):
        """The exit status, each record's name, verdict and old name, and the totals above 0."""
        status, output, _ = self.attempt("--json", *arguments, **options)
        *records, last = map(json.loads, output.splitlines())
        self.assertEqual(last["passed"], status == 0)
        totals = {key: count for key, count in last["totals"].items() if count}
        return status, [(each["name"], each["verdict"], each["from"]) for each in records], totals


class NoDigestIsLostUnasked(RuleTest):
    def test_the_first_command_is_run_again(self):
        self.write("top/new", "n")
        self.sum(*WRITE)
        self.good = self.listed()
        self.write("top/docs/d1", "rot")
        self.assert_refused(b"list: 1: the line of docs/d1 would change", *WRITE)
        self.sum(*WRITE, "--force")
        self.assertEqual(self.audit()[0], 0)

    def test_only_the_first_lines_are_named(self):
        self.write("mnt/NOT_MOUNTED", "x")
        messages = self.failure("-C", "mnt", "-r", "-o", "list")
        self.assertRegex(messages, b"^(.* would go\n){5}.*6 lines would change or go")

    def test_a_second_batch_of_names(self):
        self.sum("-C", "top", "docs/d1", "-o", "batches")
        self.assertIn(b"docs/d1 would go", self.failure("-C", "top", "docs/d2", "-o", "batches"))

    def test_the_file_that_is_replaced_counts_and_not_the_source(self):
        self.write("top/docs/d1", "rot")
        self.write("other", self.sum("-C", "top", "-r"))
        for action in "--audit", "--update":
            self.assert_refused(b"would change", "-C", "top", action, "other", "-o", "list")
        self.assert_refused(b"would change", "-Ctop", "--audit=-", "-olist", given=self.good)
        self.assert_refused(b"would change", "-Ctop", "--update=other", "-olist", "--force")
        self.assertEqual(self.attempt("-Ctop", "--update=other", "-olist", "--accept=docs")[0], 0)

    def test_another_style_keeps_the_digests_but_another_algorithm_does_not(self):
        self.assert_refused(b"would change", *WRITE, "-a", "sha512")
        self.write("list", b"# note\n" + self.good)
        self.sum(*WRITE, "--tag")
        self.assertEqual(self.listed(), b"# note\n" + self.sum("-C", "top", "-r", "--tag"))
        self.assertEqual(self.audit("-o", "list", "--untagged")[0], 0)
        self.assertEqual(self.listed(), b"# note\n" + self.good)

    def test_comments_stay_however_an_editor_saved_them(self):
        comments = "\ufeff# first\r\n\t# indented\n".encode()
        self.write("list", comments + self.good)
        self.sum(*WRITE)
        self.assertEqual(self.listed(), comments + self.good)

    def test_a_line_that_cannot_be_read_is_not_lost_either(self):
        for other in b"damaged\n", b"MD5 (a) = " + b"0" * 32 + b"\n":
            self.good = self.write("list", self.sum("-C", "top", "-r") + other).read_bytes()
            self.assert_refused(b"7: this line would go", *WRITE)

    def test_what_force_does_not_lift(self):
        (self.folder / "mnt").mkdir()
        self.assert_refused(b"would list no file", "-Cmnt", "-r", "-olist", "--force")
        self.assert_refused(b"not a checksum list", "-o", "top/docs/d1", "list", "--force")
        self.assert_refused(b"errors above", "-olist", "top/docs/d1", "none", "--force")
        self.write("top/docs/d1", "rot")
        self.assertEqual((self.update("--force")[0], self.listed()), (0, self.good))


class AMoveKeepsItsDigest(RuleTest):
    def setUp(self):
        super().setUp()
        self.move("top/photos", "top/pics")
        self.write("top/pics/p2", "rot")

    def test_an_audit_sees_the_damage_whatever_its_scope(self):
        verdicts = [b"p1: MOVED from photos/p1", b"p2: CHANGED from photos/p2"]
        verdicts = b"".join(b"pics/%s\n" % v for v in [*verdicts, b"p3: MOVED from photos/p3"])
        for scope in [], ["--only=pics"], ["--exclude=photos"], ["pics", "docs"]:
            self.assertEqual(self.audit(*scope)[:2], (1, verdicts))

    def test_accepting_renames_the_lines_and_rewrites_none(self):
        for options in ["--accept=photos"], ["--accept=."], ["--accept=photos", "--only=pics"]:
            self.write("list", self.good)
            status, output, _ = self.update(*options)
            self.assertEqual((status, self.listed()), (0, self.good.replace(b"photos", b"pics")))
            self.assertIn(b"pics/p2: RENAMED from photos/p2\n", output)
            self.assertEqual(self.audit()[1], b"pics/p2: CHANGED\n")

    def test_a_plain_update_adds_no_line_and_says_how_to_accept(self):
        for scope in [], ["pics"], ["--only=pics", "--quiet"], ["--accept=pics"]:
            status, _, messages = self.update(*scope)
            self.assertEqual((status, self.listed()), (0, self.good))
            self.assertIn(b"--accept photos\n", messages)

    def test_following_the_advice_accepts_no_damage(self):
        before = {"a/x/1": "1", "a/x/2": "2", "a/y": "3", "b/z": "4"}
        for after, paths, damaged in [
            ({"b/y": "3", "a/x/1": "rot", "a/x/2": "2", "b/z": "4"}, [b"a/y"], b"a/x/1"),
            ({"c/x/1": "1", "c/x/2": "2", "a/y": "rot", "b/z": "4"}, [b"a/x"], b"a/y"),
            ({"c/a/x/1": "1", "c/a/x/2": "2", "c/a/y": "3", "c/b/z": "rot"}, [b"."], b"c/b/z"),
            (
                {"c/a/x/1": "1", "a/x/2": "2", "a/y": "3", "c/b/z": "rot"},
                [b"b", b"a/x/1"],
                b"c/b/z",
            ),
        ]:
            self.plant_and_list(before)
            self.plant(after)
            for path in paths:
                self.assertIn(b"--accept %s\n" % path, self.update("--force")[2])
                self.assertEqual(self.update("--accept", path)[0], 0)
            self.assertEqual(self.audit()[1], damaged + b": CHANGED\n")

    def test_the_advice_says_if_it_would_drop_a_line(self):
        (self.folder / "top/pics/p3").unlink()
        self.assertIn(b"--accept photos, which also drops", self.update()[2])

    def test_a_file_may_have_left_a_folder_that_cannot_be_read(self):
        (self.folder / "top/photos").mkdir(mode=0)
        self.assertIn(b"3 new files may have moved", self.update(before=OBEYING_MODES)[2])
        self.assertEqual(self.listed(), self.good)

    def test_a_link_is_left_where_the_folder_was(self):
        (self.folder / "top/photos").symlink_to("pics")
        for scope in [], ["--only=pics"], ["pics"]:
            self.assertIn(b"pics/p2: CHANGED from photos/p2\n", self.audit(*scope)[1])
            self.assertIn(b"--accept photos\n", self.update(*scope)[2])
            self.assertEqual(self.listed(), self.good)
        self.assertEqual(self.update("--accept=photos")[0], 0)
        self.assertIn(line(b"p2", "photos/p2"), self.listed())
        (self.folder / "top/photos").unlink()
        self.assertEqual(self.update("--accept=photos")[0], 0)
        self.assertEqual(self.listed(), self.good.replace(b"photos", b"pics"))

    def test_a_link_to_another_copy_is_no_move(self):
        shutil.copytree(self.folder / "top/pics", self.folder / "disk", copy_function=os.link)
        (self.folder / "top/photos").symlink_to("../disk")
        self.assertIn(b"pics/p1: NEW\n", self.audit()[1])

    def test_the_only_folder_is_renamed(self):
        shutil.rmtree(self.folder / "top/docs")
        self.good = self.write("list", self.good[self.good.index(sha256(b"p1")) :]).read_bytes()
        self.assert_refused(b"--accept what has moved", "-Ctop", "--update=list")
        self.assertEqual(self.update("--accept=photos")[0], 0)

    def test_the_lines_keep_their_own_algorithms(self):
        self.move("top/pics", "top/photos")
        old = self.sum("-Ctop", "docs/d1") + self.sum("-Ctop", "-r", "-asha512", "--tag", "photos")
        self.write("list", old)
        self.move("top/photos", "top/pics")
        self.assertEqual(self.update("--accept=photos", "--exclude=d?")[0], 0)
        self.assertEqual(self.listed(), old.replace(b"photos", b"pics"))

    def test_equal_files_follow_their_own_folders(self):
        self.plant_and_list({"a/f": "same", "a/g": "1", "b/f": "same", "b/h": "2"})
        self.plant({"z/f": "rot", "z/g": "1", "y/f": "same", "y/h": "2"})
        self.assertIn(b"z/f: CHANGED from a/f\n", self.audit()[1])

    def test_an_update_that_is_cut_short_adds_none_that_may_be_a_move(self):
        self.write("top/pics/p1", "rot")
        self.write("top/new", "n")
        self.sparse("top/pics/p2 huge", HUGE)
        command = [AESHASHSUM, "--sequential", "-Ctop", "--update=list", "--accept=photos"]
        process = self.start("env", "--default-signal", *command, "--force")
        self.wait_for_reading(process, 20 * MIB)
        process.send_signal(signal.SIGINT)
        self.assertIn(b"2 new files may have moved", self.finish(process)[2])
        self.assertEqual(self.listed(), self.good + line(b"n", "new"))

        (self.folder / "top/pics/p2 huge").unlink()
        (self.folder / "top/pics/p3").chmod(0)
        self.assertEqual(self.update("--accept=photos", before=OBEYING_MODES)[0], 1)
        self.assertEqual(self.listed(), self.good + line(b"n", "new"))


class AnUpdateIsInTheRightPlace(RuleTest):
    def assert_update_refused(self, cause, *options):
        self.assert_refused(cause, "-C", "top", "--update", "list", *options)

    def test_a_tree_with_the_same_names(self):
        self.plant(dict.fromkeys(TREE, "other"))
        self.assert_update_refused(b"no listed file matches", "--accept=.")
        self.assertEqual((self.update("--accept=.", "--force")[0], self.audit()[0]), (0, 0))

    def test_at_most_half_may_be_missing_or_rewritten(self):
        self.plant({"docs/d1": "d1", "docs/d2": "edit", "docs/d3": "d3"})
        self.assertEqual(self.update()[0], 0)
        self.assert_update_refused(b"4 of 6", "--accept=.")
        self.assert_update_refused(b"3 of 3", "--only=photos")
        self.assertEqual(self.update("--accept=.", "--accept=photos/p1", "--dry-run")[0], 1)
        self.assertEqual(self.update("--accept=.", "--accept=photos/p1", "--accept=docs/d2")[0], 0)

    def test_one_match_anywhere_is_enough(self):
        self.plant_and_list({f"{n:03}": "1" for n in range(200)})
        self.plant({**{f"{n:03}": "rot" for n in range(199)}, "199": "1", "d/new": "2"})
        self.assertEqual(self.update("d")[0], 0)

    def test_the_algorithm_of_new_lines_must_match_however_large_the_files(self):
        self.plant({})
        self.sparse("top/video", 70 * MIB)
        self.relist("-a", "dropbox-sha256")
        self.assert_update_refused(b"matches under SHA256")
        self.relist("--tag")
        self.assert_update_refused(b"matches under SHA512", "-a", "sha512")

    def test_an_empty_file_shows_nothing(self):
        self.good = self.plant_and_list({"a": "1", "empty": "", "void": ""})
        self.write("top/a", "other")
        self.assert_update_refused(b"no listed file matches")
        self.assertEqual(self.update("--accept=a")[0], 0)


class OnlyAFileThatIsGoneIsDropped(RuleTest):
    def setUp(self):
        super().setUp()
        self.write("disk/e", "e")
        (self.folder / "top/photos/disk").symlink_to("../../disk")
        self.relist("-L")

    def assert_line_stays(self, *options):
        for scope in [], ["--only=photos/disk/e", "--force"]:
            self.assertIn(b"keeps its line", self.update("--accept=photos", *options, *scope)[2])
            self.assertEqual(self.listed(), self.good)
        self.assert_refused(b"photos/disk/e would go", *WRITE, *options)
        self.assertEqual(self.attempt(*WRITE, "--force", *options)[0], 0)
        self.audit("-o", "present", *options)
        for name in "list", "present":
            self.assertCountEqual(self.listed(name).splitlines(), self.good.splitlines())

    def test_a_link_that_is_not_followed(self):
        (self.folder / "disk/e").unlink()
        self.assert_line_stays()

    def test_a_link_that_dangles(self):
        self.move("disk", "unmounted")
        self.assert_line_stays("-L")

    def test_a_file_is_gone_behind_a_link_that_is_followed(self):
        (self.folder / "disk/e").unlink()
        self.assertEqual(self.update("-L", "--accept=photos")[:2], (0, b"photos/disk/e: DROPPED\n"))


class TheListOutlivesAnyFailure(RuleTest):
    def setUp(self):
        super().setUp()
        self.write("top/new", "n")
        self.updated = self.good + line(b"n", "new")
        self.write("probe", "")
        if self.attempt("-Ctop", "-r", "-oprobe", environment=on_share(KILLS=0b100))[0] >= 0:
            self.skipTest("share.c cannot stand in for this build's renaming")
        for name in "probe", ".aeshashsum-new-probe":
            (self.folder / name).unlink()

    def assert_next_run_finishes(self):
        self.assertEqual(self.attempt("-C", "top", "-c", "list")[0], 0)
        self.assertEqual(self.update(environment=on_share())[0], 0)
        self.assertEqual(self.listed(), self.updated)
        self.assertCountEqual(os.listdir(self.folder), ["list", "top"])

    def test_an_update_on_a_share_while_the_list_is_open(self):
        with open(self.folder / "list", "rb"):
            self.assert_next_run_finishes()

    def test_a_run_is_killed_at_each_step(self):
        for step in range(1, 5):
            self.write("list", self.good)
            status = self.update(environment=on_share(KILLS=1 << step))[0]
            self.assertEqual(status, -signal.SIGKILL)
            self.assert_next_run_finishes()

    def test_after_a_failed_rename_both_lists_exist(self):
        for calls, old in (0b100, "list"), (0b1000, "list"), (0b11000, ASIDE):
            self.write("list", self.good)
            status, _, messages = self.update(environment=on_share(FAILS=calls))
            self.assertEqual(status, 1)
            self.assertEqual((self.listed(old), self.listed(FRESH)), (self.good, self.updated))
            self.assertRegex(messages.decode(), f"the new list is .*/{FRESH}")
            self.assert_next_run_finishes()

    def test_a_list_that_is_set_aside_is_the_list(self):
        (self.folder / "link").symlink_to("list")
        self.write("top/docs/d1", "rot")
        for name in "list", "link":
            self.move("list", ASIDE)
            self.assertIn(b"docs/d1: CHANGED", self.attempt("-Ctop", "--audit", name)[1])
            self.assert_refused(b"would change", "-Ctop", "-r", "-o", name)

    def test_a_list_that_is_made_meanwhile_does_not_supersede_it(self):
        self.update(environment=on_share(KILLS=0b1000))
        self.write("list", line(b"n", "new"))
        self.assertIn(b"set aside", self.update()[2])
        (self.folder / FRESH).unlink()
        self.write("list", "")
        self.assertIn(b"set aside", self.update()[2])
        self.assertEqual(self.listed(ASIDE), self.good)

    def test_a_list_with_the_longest_name(self):
        self.move("list", "n" * 255)
        self.attempt("-Ctop", "--update", "n" * 255, environment=on_share())
        self.assertEqual(self.listed("n" * 255), self.updated)

    def test_runs_on_a_share_take_turns(self):
        for number in range(20):
            self.write(f"top/x{number}/f", str(number))
        commands = [(AESHASHSUM, "-Ctop", "--update=list", f"x{number}") for number in range(20)]
        runs = [self.start(*command, environment=on_share()) for command in commands]
        self.assertEqual([self.finish(run)[0] for run in runs], [0] * 20)
        self.assertEqual(self.audit()[1], b"new: NEW\n")


class ALineThatCannotBeReadFails(RuleTest):
    def statuses(self, listed):
        """By default, with --strict, with --no-strict, and under the name sha256sum."""
        link = self.folder / "sha256sum"
        if not link.exists():
            link.symlink_to(AESHASHSUM)
        self.write("list", listed)
        commands = [AESHASHSUM], [AESHASHSUM, "--strict"], [AESHASHSUM, "--no-strict"], [link]
        return [self.finish(self.start(*each, "-Ctop", "-c", "list"))[0] for each in commands]

    def signed(self, text):
        head = b"-----BEGIN PGP SIGNED MESSAGE-----\nHash: SHA256\n\n"
        signature = b"Version: 1\n\n" + b"iQIz+/" * 10 + b"ABCD\nAB==\n=XyZ1\n"
        marks = [b"-----%s PGP SIGNATURE-----\n" % word for word in (b"BEGIN", b"END")]
        return head + text + signature.join(marks)

    def test_damage(self):
        md5 = b"0" * 32
        for damaged in [
            b"x" + self.good[1:],
            self.good + md5 + b"  a\n",
            line(b"d1", "docs/d1")[:-1].ljust(len(self.good), b"\0"),
            self.good + b"SHA257 (a) = " + sha256(b""),
            self.good + b"MD5 (a) = " + md5 + b"?",
            self.good + b"Hash: SHA256\n",
            self.signed(self.good + sha256(b"")),
            self.signed(self.good) + b"ABCD\n",
        ]:
            self.assertEqual(self.statuses(damaged), [1, 1, 0, 0], damaged)

    def test_what_hides_no_line(self):
        tags = b"MD5", b"SHA1", b"BLAKE2b-256", b"SHA3-256", b"RMD160"
        others = [tag + b" (a) = " + sha256(b"") + b"\n" for tag in tags]
        blanks = [b" \t\n", "\u00a0\u3000\f\r\n".encode(), b"  # a comment\n"]
        blanks += [b"SHA256 (docs/d1) = " + sha256(b"d1") + b" \n"]
        for listed in [self.signed(self.good), *[self.good + each for each in others + blanks]]:
            for ending in b"\n", b"\r\n":
                self.assertEqual(self.statuses(listed.replace(b"\n", ending)), [0, 1, 0, 0], listed)
        self.write("list", self.good + b"".join(blanks))
        self.assertEqual((self.audit()[0], self.update()[0], self.audit("--strict")[0]), (0, 0, 1))


class CronAndScripts(RuleTest):
    def test_a_quiet_update(self):
        self.write("top/new", "n")
        self.assertEqual(self.update("--quiet"), (0, b"", b""))
        self.assertEqual(self.listed(), self.good + line(b"n", "new"))

    def test_a_dry_run_says_what_a_real_one_does(self):
        self.move("top/photos", "top/pics")
        self.write("top/new", "n")
        self.write("top/docs/d1", "edit")
        (self.folder / "top/docs/d2").unlink()
        arguments = "-Ctop", "--update=list", "--accept=docs", "--accept=photos/p1", "--force"
        dry = self.records(*arguments, "--dry-run")
        self.assertEqual(self.listed(), self.good)
        self.assertIn(b"new: ADDED\n", self.attempt(*arguments, "--dry-run")[1])
        expected = [("pics/p2", "MOVED", "photos/p2"), ("pics/p3", "MOVED", "photos/p3")]
        expected += [("docs/d1", "REWRITTEN", None), ("docs/d2", "DROPPED", None)]
        expected += [("pics/p1", "RENAMED", "photos/p1"), ("new", "ADDED", None)]
        totals = {"added": 1, "rewritten": 1, "dropped": 1, "renamed": 1, "moved": 2}
        self.assertEqual([dry, self.records(*arguments)], [(0, expected, totals)] * 2)

    def test_every_failure_has_a_record(self):
        self.write("junk", "junk\n")
        (self.folder / "top/locked").mkdir(mode=0)
        cases = [(["none"], "none"), (["junk"], "junk"), (["list", "--only=typo"], "typo")]
        for action, (arguments, name) in itertools.product(["-c", "--audit", "--update"], cases):
            status, records, _ = self.records("-Ctop", action, *arguments)
            self.assertEqual(
                (status, records[-1 if action == "-c" else 0]), (1, (name, "ERROR", None))
            )
        for action in "--audit", "--update":
            for option, name in ("-Ctop", "locked"), ("-Cno", "no"), ("--exclude-from=no", "no"):
                status, records, _ = self.records(option, action, "list", before=OBEYING_MODES)
                self.assertEqual((status, records[0]), (1, (name, "ERROR", None)), option)

    def test_a_first_list_by_an_update(self):
        self.write("list", "")
        self.assertEqual((self.update()[0], self.listed()), (0, self.good))


if __name__ == "__main__":
    unittest.main()

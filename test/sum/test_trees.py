"""What a walk takes and leaves out."""

import os
import unittest

from command import SumTest, line
from support import OBEYING_MODES


def names_in(listed):
    return [text[66:].decode() for text in listed.splitlines()]


class WalkTest(SumTest):
    def setUp(self):
        super().setUp()
        self.write("top/file", "text")
        self.write("outside/file", "other")

    def link(self, name, target):
        (self.folder / "top" / name).symlink_to(target)

    def test_links_special_files_and_its_own_output_are_left_out(self):
        os.mkfifo(self.folder / "top/pipe")
        for name, target in {"a": "file", "b": "../outside", "c": "nowhere", "d": "."}.items():
            self.link(name, target)
        with open(self.folder / "top/list", "w+b") as output:
            status, _, messages = self.attempt("-r", "top", "top/b", "top/a", stdout=output)
            output.seek(0)
            expected = [(b"text", "top/file"), (b"other", "top/b/file"), (b"text", "top/a")]
            self.assertEqual((status, output.read()), (0, b"".join(line(*e) for e in expected)))
        self.assertRegex(messages, b"^aeshashsum: left out 4 links and 1 special file;.*\n$")

    def test_links_are_followed_on_request_and_a_loop_is_reported_once(self):
        self.link("a", "file")
        self.link("b", "../outside")
        listed = line(b"text", "top/a") + line(b"other", "top/b/file") + line(b"text", "top/file")
        self.assertEqual(self.sum("-rL", "top"), listed)
        self.link("dangling", "nowhere")
        message = b"aeshashsum: left out 1 dangling link and 0 special files\n"
        self.assertEqual(self.attempt("-rL", "top"), (0, listed, message))
        (self.folder / "top/dangling").unlink()
        self.link("c", ".")
        messages = self.failure("-rL", "top", output=listed)
        self.assertRegex(messages, b"^aeshashsum: top/c: the link makes a loop.*\n$")

    def test_no_operand_leads_outside_the_directory(self):
        for operand in "../outside", "../outside/file", self.folder / "outside":
            self.assertIn(b"leads outside", self.failure("-rCtop", operand))

    def test_a_message_escapes_what_would_turn_its_text_round(self):
        messages = self.failure("a\u202eb", environment={"LC_ALL": "C.UTF-8"})
        self.assertIn(b"a\\342\\200\\256b", messages)

    def test_it_goes_on_past_what_it_cannot_read(self):
        for name in "top/a/file", "top/b":
            self.write(name, "")
        for name in "top/a", "top/b":
            (self.folder / name).chmod(0)
        messages = self.failure("-r", "top", before=OBEYING_MODES, output=line(b"text", "top/file"))
        self.assertRegex(messages, b"top/a: Permission denied\n.*top/b: Permission denied\n$")

    def test_names_are_relative_to_the_directory_but_lists_are_not(self):
        self.write("top/-", "")
        listed = self.sum("-C", "top", "-r")
        self.assertEqual(listed, line(b"", "./-") + line(b"text", "file"))
        self.write("list", listed)
        self.assertEqual(self.sum("-C", "top", "-c", "list"), b"./-: OK\nfile: OK\n")
        self.assertEqual(self.sum("-C", "outside", "file"), line(b"other", "file"))

    def test_an_absolute_name_cannot_lead_out_of_the_directory(self):
        listed = self.sum("-r", self.folder / "top")
        self.sum("-C", "top", "-c", given=listed)
        status, output, messages = self.attempt("-C", "outside", "-c", given=listed)
        self.assertEqual((status, b"OK" in output), (1, False))
        self.assertIn(b"leads outside --directory", messages)

    def test_no_parent_folder_leads_out_of_the_directory(self):
        self.link("out", "../outside")
        (self.folder / "top/d").mkdir()
        for name in "../outside/file", "d/../../outside/file", "out/../outside/file":
            for options in [], ["--ignore-missing"]:
                listed = line(b"text", "file") + line(b"other", name)
                status, _, messages = self.attempt("-C", "top", "-c", *options, given=listed)
                self.assertEqual(status, 1)
                self.assertIn(b"leads outside --directory", messages)
        self.sum("-C", "top", "-c", given=line(b"text", "d/../file"))
        listed = line(b"other", "../outside/file")
        self.failure("-C", "top", "--audit", "-", "../outside", given=listed)

    def test_where_patterns_differ_from_tars(self):
        for name in "a", "cache", "d/cache/b", ".hidden":
            self.write(".snap/t/" + name, "")
        for pattern, expected in {
            ".*": "a cache d/cache/b",
            ".snap": ".hidden a cache d/cache/b",
            "*snap*": ".hidden a cache d/cache/b",
            ".snap/t/d": ".hidden a cache",
            "t/d": ".hidden a cache",
            "cache/": ".hidden a cache",
            "cache": ".hidden a",
        }.items():
            names = names_in(self.sum("-r", "--exclude", pattern, ".snap/t"))
            self.assertEqual(names, [".snap/t/" + name for name in expected.split()], pattern)

    def test_patterns_exclude_what_tars_do(self):
        for name in "a.o", "x/a.o", "x/a.c", "x/y/z", "xy/z", "y", "[", ".git/head", "sp ace":
            self.write("top/" + name, "")
        for pattern in "*.o", "x", "x/y", "y", "top/x", "x*z", "?.c", "[ab].*", "op", ".git", "x/*":
            script = 'tar -cf - --exclude="$0" top | tar -tf - | grep -v "/$" | LC_ALL=C sort'
            expected = self.output_of("sh", "-c", script, pattern).decode().splitlines()
            self.assertEqual(names_in(self.sum("-r", "--exclude", pattern, "top")), expected)
        self.write("patterns", "\ufeffx*\r\n\r\n*.o \r\n.git/\r\nsp ace")
        listed = self.sum("-r", "-C", "top", "--exclude-from", "patterns")
        self.assertEqual(names_in(listed), ["[", "file", "y"])
        self.write("patterns", "x\n".encode("utf-16"))
        self.assertIn(b"UTF-8", self.failure("-r", "--exclude-from", "patterns", "top"))

    def test_an_excluded_folder_is_not_entered(self):
        (self.folder / "top/locked").mkdir(mode=0)
        listed = self.sum("-r", "--exclude=locked", "top", before=OBEYING_MODES)
        self.assertEqual(listed, line(b"text", "top/file"))

    def mounted(self, script):
        """Goes before a command, which then runs among mounts that nobody else sees."""
        before = ["unshare", "--map-root-user", "--mount", "sh", "-ec", script + '; "$0" "$@"']
        if self.finish(self.start(*before, "true"))[0] != 0:
            self.skipTest("this user cannot make these mounts")
        return before

    def test_one_file_system(self):
        (self.folder / "top/disk").mkdir()
        before = self.mounted("mount -t tmpfs none top/disk; touch top/disk/file")
        both = ["top/disk/file", "top/file"]
        self.assertEqual(names_in(self.sum("-r", "top", before=before)), both)
        self.assertEqual(names_in(self.sum("-rx", "top", before=before)), ["top/file"])
        listed = self.sum("-r", "top", before=before)
        self.write("list", listed)
        self.attempt("--update=list", "-x", "--accept=top", "top", before=before)
        self.assertEqual(self.listed(), listed)

    def test_a_device_mounted_over_a_file_is_special(self):
        self.write("top/masked", "secret")
        before = self.mounted("mount --bind /dev/null top/masked")
        message = b"aeshashsum: left out 0 links and 1 special file\n"
        result = self.attempt("-r", "top", before=before)
        self.assertEqual(result, (0, line(b"text", "top/file"), message))

    def test_an_overlay_of_two_file_systems(self):
        """There a folder's entries have other numbers than its files, which are on two devices."""
        (self.folder / "ram").mkdir()
        before = self.mounted(
            "mount -t tmpfs none ram; mkdir ram/upper ram/work ram/all; mount -t overlay none"
            " -o lowerdir=top,upperdir=ram/upper,workdir=ram/work,xino=off ram/all;"
            " cd ram/all; touch new"
        )
        before += ["sh", "-c", '"$0" "$@" >SUMS && cat SUMS']
        for option in "-r", "-rx":
            self.assertEqual(names_in(self.sum(option, ".", before=before)), ["./file", "./new"])


if __name__ == "__main__":
    unittest.main()

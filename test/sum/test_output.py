"""How --output replaces a list."""

import os
import signal
import struct
import unittest

from command import AESHASHSUM, DISK_FULL, SumTest, line

OLD = line(b"text", "./file")
ACCESS_ACL, DEFAULT_ACL = "system.posix_acl_access", "system.posix_acl_default"


def acl(user):
    """As Linux stores it: the owner and that user may write, but the group may only read."""
    entries = [(1, 6, -1), (2, 6, user), (4, 4, -1), (0x10, 6, -1), (0x20, 0, -1)]
    return struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *entry) for entry in entries)


class OutputTest(SumTest):
    def setUp(self):
        super().setUp()
        self.write("file", "text")
        self.list = self.write("list", OLD)

    def assert_nothing_changed(self, *others):
        self.assertEqual(self.list.read_bytes(), OLD)
        self.assertCountEqual(os.listdir(self.folder), ["file", "list", *others])

    def test_a_list_inside_its_tree_can_be_refreshed(self):
        self.list.chmod(0o640)
        for operands in ["-r", "-C", "."], ["file", "list"]:
            self.assertEqual(self.sum("-o", "list", *operands), b"")
            self.assertEqual(self.list.read_bytes(), line(b"text", "file"))
        self.assertEqual(self.list.stat().st_mode & 0o777, 0o640)
        self.assertCountEqual(os.listdir(self.folder), ["file", "list"])

    def test_a_link_to_the_list_stays_a_link(self):
        (self.folder / "link").symlink_to("list")
        self.sum("-o", "link", "file")
        self.assertEqual(self.list.read_bytes(), line(b"text", "file"))

    def test_a_run_that_fails_leaves_the_old_list(self):
        self.assertIn(b"list: not written", self.failure("-o", "list", "file", "none"))
        self.assertIn(b"only a regular file", self.failure("-o", ".", "file"))
        self.assertIn(b"cannot create", self.failure("-o", "none/list", "file"))
        self.assertIn(b"too large", self.failure("-o", "list", *["file"] * 50, before=DISK_FULL))
        self.assert_nothing_changed()

    def test_a_run_that_is_killed_leaves_the_old_list(self):
        os.mkfifo(self.folder / "pipe")
        process = self.start(AESHASHSUM, "-o", "list", *["file"] * 500, "pipe")
        with open(self.folder / "pipe", "wb"):
            process.kill()
            self.assertEqual(self.finish(process)[0], -signal.SIGKILL)
        self.assert_nothing_changed("pipe")

    def test_only_a_list_or_an_empty_file_is_replaced(self):
        tagged = self.sum("--tag", "-a", "sha512", "file")
        binary = OLD.replace(b"\n", b"\0data")
        for old in (
            b"",
            b"\n",
            b"# note\n" + tagged,
            OLD.replace(b"\n", b"\0"),
            OLD * 2 + b"damaged\n",
        ):
            self.write("list", old)
            self.sum("-o", "list", "--force", "file")
            self.assertEqual(self.listed(), line(b"text", "file"))
        for data in (
            b"data\n",
            b"# a title\n",
            b"Notes\n" + OLD * 3,
            OLD + b"a\nb\n",
            bytes(9),
            binary,
        ):
            self.write("list", data)
            self.assertIn(b"not a checksum list", self.failure("-o", "list", "--force", "file"))
            self.assertEqual(self.listed(), data)

    def test_empty_input_is_listed_only_if_it_is_named(self):
        self.assertIn(b"standard input is empty", self.failure("-o", "list"))
        self.assert_nothing_changed()
        self.sum("-o", "list", "--force", "-")
        self.assertEqual(self.listed(), line(b"", "-"))

    def test_a_list_that_changes_meanwhile_is_not_replaced(self):
        os.mkfifo(self.folder / "pipe")
        process = self.start(AESHASHSUM, "-o", "list", "--force", "pipe")
        with open(self.folder / "pipe", "wb"):
            self.write("list", OLD * 2)
        self.assertIn(b"another program wrote it", self.finish(process)[2])
        self.assertEqual((process.returncode, self.listed()), (1, OLD * 2))

    def test_the_temporary_file_of_another_run_is_not_listed(self):
        self.write(".aeshashsum-0a1b2c", "")
        self.write(".aeshashsum-new-other", "")
        self.write(".aeshashsum-ignore", "")
        status, _, messages = self.attempt("-rC.", "-o", "list")
        expected = line(b"", ".aeshashsum-ignore") + line(b"text", "file")
        self.assertEqual((status, self.listed()), (0, expected))
        self.assertIn(b"left out 2 temporary files", messages)

    def test_a_replaced_list_keeps_its_acl_and_a_new_one_follows_its_folder(self):
        self.write("plain", OLD).chmod(0o640)
        try:
            os.setxattr(self.list, ACCESS_ACL, acl(1234))
        except OSError:
            self.skipTest("this file system has no ACLs")
        os.setxattr(self.folder, DEFAULT_ACL, acl(5678))
        for name in "list", "plain", "new":
            self.sum("-o", name, "file")
        self.assertEqual(os.getxattr(self.list, ACCESS_ACL), acl(1234))
        self.assertEqual(os.getxattr(self.folder / "new", ACCESS_ACL), acl(5678))
        self.assertNotIn(ACCESS_ACL, os.listxattr(self.folder / "plain"))
        self.assertEqual((self.folder / "plain").stat().st_mode & 0o777, 0o640)


if __name__ == "__main__":
    unittest.main()

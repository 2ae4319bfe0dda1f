"""The digests of S3 and Dropbox. test/checks/services compares them with boto3 and rclone."""

import base64
import hashlib
import os
import unittest

from command import AESHASHSUM, HUGE, MIB, TreeTest, line
from support import pattern

CONSOLE = 17_179_870
FROM_REAL_S3 = "eS1aSUoSnbLv53dDOSSjmhilAUkzfJsEiZKg3+lCjBc="


def part_digests(content, size, name="sha256"):
    starts = range(0, len(content), size)
    return [hashlib.new(name, content[start : start + size]).digest() for start in starts]


def s3_value(content, size=8 * MIB, name="sha256"):
    digests = part_digests(content, size, name) or [hashlib.new(name).digest()]
    return base64.b64encode(hashlib.new(name, b"".join(digests)).digest()) + b"-%d" % len(digests)


class ValueTest(TreeTest):
    def test_the_value_from_real_s3(self):
        self.sparse("zeros", 34_567_890)
        self.assertEqual(self.sum("--expect", FROM_REAL_S3 + "-3", "zeros"), b"zeros: OK\n")
        self.assertEqual(self.sum("-as3-sha256", "--expect", FROM_REAL_S3, "zeros"), b"zeros: OK\n")
        self.failure("--expect", FROM_REAL_S3, "zeros", output=b"zeros: FAILED\n")
        listed = f"S3-SHA256-{CONSOLE} (zeros) = {FROM_REAL_S3}-3\n".encode()
        self.assertEqual(self.sum("-as3-sha256", "--part-size", CONSOLE, "zeros"), listed)

    def test_the_tag_records_any_part_size_but_the_default(self):
        for content in b"", pattern(5000):
            self.write("a", content)
            for name, option, tag, size in [
                ("sha256", [], "", 8 * MIB),
                ("sha256", ["--part-size=8192k"], "", 8 * MIB),
                ("sha256", ["--part-size=1024"], "-1K", 1024),
                ("sha512", ["--part-size=1025"], "-1025", 1025),
                ("sha512", ["--part-size=5G"], "-5G", 5 << 30),
            ]:
                value = s3_value(content, size, name)
                listed = f"S3-{name.upper()}{tag} (a) = ".encode() + value + b"\n"
                self.assertEqual(self.sum("-a", f"s3-{name}", *option, "a"), listed)
                piped = self.sum("-a", f"s3-{name}", *option, "--untagged", given=content)
                self.assertEqual(piped, value + b"  -\n")
                self.assertEqual(self.sum("-c", given=listed), b"a: OK\n")
                self.assertEqual(self.sum("--expect", value, *option, given=content), b"-: OK\n")
                self.failure("-c", given=listed[:-1] + b"0\n", output=b"a: FAILED\n")

    def test_many_part_sizes_in_one_list(self):
        content = pattern(3000)
        self.write("a", content)
        sizes = range(1024, 1064)
        listed = b"".join(b"S3-SHA256-%d (a) = %s\n" % (n, s3_value(content, n)) for n in sizes)
        self.assertEqual(self.sum("-c", given=listed * 2), b"a: OK\n" * 2 * len(sizes))

    def test_the_part_size_of_each_uploader_is_found(self):
        lines = [base64.b64encode(hashlib.sha256(b"small").digest()) + b"  small\n"]
        self.write("top/small", "small")
        for name, length, size in [
            ("boto3", 9 * MIB, 8 * MIB),
            ("console", 18 * MIB, CONSOLE),
            ("minio", 18 * MIB, 16 * MIB),
            ("rclone", 9 * MIB, 5 * MIB),
            ("single", 18 * MIB, 100 * MIB),
        ]:
            self.sparse("top/" + name, length)
            lines.append(s3_value(bytes(length), size) + f"  {name}\n".encode())
        self.write("list", b"".join(lines))
        self.assertEqual(self.sum("-C", "top", "-c", "list").count(b": OK\n"), len(lines))
        self.assertEqual(self.audit("-o", "new")[:2], (0, b""))
        self.assertIn(b"S3-SHA256-5M (rclone) = ", self.listed("new"))
        self.sum("-C", "top", "-c", "new")
        self.sum("--expect", lines[5].split()[0], given=bytes(18 * MIB))
        with open(self.folder / "top/rclone", "rb") as file:
            self.sum("--expect", lines[4].split()[0], stdin=file)
        with open(self.folder / "top/minio", "r+b") as file:
            file.write(b"rot")
        self.assertEqual(self.audit()[:2], (1, b"minio: UNVERIFIED\n"))
        self.assertEqual(self.attempt("-Ctop", "--audit=new")[:2], (1, b"minio: CHANGED\n"))

    def test_an_unknown_part_size_is_asked_for(self):
        self.write("a", pattern(5000))
        self.sparse("huge", 100 * HUGE)
        value = s3_value(pattern(5000), 2048)
        for name in "a", "huge":
            messages = self.failure("--expect", value, name, output=f"{name}: FAILED\n".encode())
            self.assertIn(b"--part-size", messages)
        self.sum("--expect", value, "--part-size=2K", "a")
        self.sum("-c", "--part-size=2K", given=value + b"  a\n")

    def test_given_sizes_add_to_the_guesses(self):
        lines = []
        for name, size in ("a", 6 * MIB), ("b", 7 * MIB), ("c", 8 * MIB):
            self.sparse("top/" + name, 11 * MIB)
            lines.append(s3_value(bytes(11 * MIB), size) + f"  {name}\n".encode())
        self.write("list", b"".join(lines))
        self.assertEqual(self.audit("--part-size=6M")[:2], (1, b"b: UNVERIFIED\n"))
        self.assertEqual(self.audit("--part-size=6M", "--part-size=7M")[:2], (0, b""))
        os.renames(self.folder / "top/b", self.folder / "top/d/b")
        self.assertEqual(self.audit("--part-size=6M", "--part-size=7M")[1], b"d/b: MOVED from b\n")

    def test_an_empty_last_part(self):
        content = pattern(4096)
        digests = [*part_digests(content, 2048), hashlib.sha256().digest()]
        value = base64.b64encode(hashlib.sha256(b"".join(digests)).digest()) + b"-3"
        with self.write("a", content).open("rb") as file:
            self.sum("--part-size=2K", "--expect", value, stdin=file)
        listed = b"S3-SHA256-2K (a) = " + value
        self.assertEqual(self.sum("-c", given=listed), b"a: OK\n")
        self.write("a", content[::-1])
        self.failure("-c", given=listed, output=b"a: FAILED\n")

    def test_a_value_without_its_count_mentions_the_algorithm(self):
        self.write("top/a", pattern(5000))
        bare = s3_value(pattern(5000)).split(b"-")[0]
        self.write("list", bare + b"  a\n")
        for arguments in ["--expect", bare, "a"], ["-c", "list"], ["--audit", "list"]:
            self.assertIn(b"-a s3-sha256", self.attempt("-C", "top", *arguments)[2])

    def test_no_value_is_taken_for_both_a_plain_digest_and_one_of_parts(self):
        content = pattern(5000)
        self.write("a", content)
        self.write("joined", b"".join(part_digests(content, 8 * MIB)))
        value = s3_value(content)
        bare = value.split(b"-")[0]
        for options, good, bad in [
            (["--expect", value], "a", "joined"),
            (["--expect", value, "-asha256"], "a", "joined"),
            (["--expect", bare], "joined", "a"),
            (["--expect", bare, "-as3-sha256"], "a", "joined"),
        ]:
            self.sum(*options, good)
            self.failure(*options, bad, output=f"{bad}: FAILED\n".encode())
        self.sum("-c", given=b"S3-SHA256 (a) = " + bare)
        self.failure("-c", given=b"SHA256 (joined) = " + value)

    def test_an_etag_or_a_crc_is_called_so(self):
        md5 = "9b2cf535f27731c974343645a3985328"
        for value, word in {
            md5: b"ETag",
            md5 + "-12": b"an ETag, made of",
            f'"{md5}-12"': b"an ETag, made of",
            "y/Q5Jg==": b"a CRC",
            "y/Q5Jg==-3": b"a CRC",
            "rosUhgp5mIg=": b"a CRC",
        }.items():
            self.assertIn(word, self.failure("--expect", value, "a"))
            self.assertIn(word, self.failure("-c", given=f"{value}  a\n".encode()))

    def test_an_audit_and_an_update_need_no_option(self):
        options = ["-a", "s3-sha256", "--part-size", "1K"]
        self.plant_and_list({"a": pattern(3000), "b": pattern(4000)}, *options)
        self.plant({"a": pattern(3001), "b": pattern(4000), "c": pattern(5000)})
        self.assertEqual(self.update("--accept=a")[0], 0)
        self.assertEqual(self.listed(), self.sum("-C", "top", "-r", *options))
        (self.folder / "top/c").rename(self.folder / "top/d")
        self.assertEqual(self.audit()[:2], (1, b"d: MOVED from c\n"))

    def test_a_file_that_changes_gets_no_digest(self):
        path = self.sparse("huge", HUGE)
        process = self.start(AESHASHSUM, "-a", "s3-sha256", "huge")
        self.wait_for_reading(process, 4 * MIB)
        os.truncate(path, 9 * MIB + 1)
        message = b"aeshashsum: huge: the file changed while it was read\n"
        self.assertEqual(self.finish(process), (1, b"", message))

    def test_dropbox(self):
        for content in b"", b"1", bytes(4 * MIB + 1):
            self.write("a", content)
            listed = line(b"".join(part_digests(content, 4 * MIB)), "a")
            self.assertEqual(self.sum("-a", "dropbox-sha256", "a"), listed)
            self.assertEqual(self.sum("-ca", "dropbox-sha256", given=listed), b"a: OK\n")
            self.sum("-c", given=self.sum("--tag", "-a", "dropbox-sha256", "a"))


if __name__ == "__main__":
    unittest.main()

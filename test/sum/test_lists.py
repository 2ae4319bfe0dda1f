"""Lists as other tools write them and as people damage them, and --expect."""

import base64
import hashlib
import json
import textwrap
import unicodedata
import unittest

from command import SumTest, line, sha256
from support import OPENSSL

ONE, TWO = b"one\n", b"two\n"


def hex_of(algorithm, content):
    return hashlib.new(algorithm, content).hexdigest().encode()


def as_gpg(name, digest):
    """What gpg --print-md prints."""
    start = f"{name}: "
    indent = len(start) if len(start) <= 40 else 0
    groups = " ".join(textwrap.wrap(digest.decode().upper(), 8))
    rows = textwrap.wrap(groups, 80 - indent)
    return (start + "\n" * (not indent) + ("\n" + " " * max(indent, 1)).join(rows) + "\n").encode()


class ListTest(SumTest):
    def setUp(self):
        super().setUp()
        self.write("a", ONE)
        self.write("b", TWO)

    def assert_checks_a(self, listed):
        self.assertEqual(self.sum("-c", "--strict", given=listed), b"a: OK\n")
        self.write("a", TWO)
        self.failure("-c", given=listed, output=b"a: FAILED\n")
        self.write("a", ONE)

    def test_the_length_picks_among_the_four_of_sha2(self):
        for name in "sha224", "sha256", "sha384", "sha512":
            self.assert_checks_a(hex_of(name, ONE) + b"  a\n")

    def test_the_tags_of_shasum_and_digests_in_base64(self):
        self.assert_checks_a(b"SHA512/256 (a) = " + hex_of("sha512_256", ONE))
        for name in "SHA224", "SHA256", "SHA384", "SHA512":
            digest = base64.b64encode(hashlib.new(name, ONE).digest())
            self.assert_checks_a(name.encode() + b" (a) = " + digest)
            self.failure("-c", given=name.encode() + b" (a) = " + digest[1:])

    def test_the_lines_of_openssl_dgst(self):
        self.write("a (b)= c", "text")
        options = [["-sha256"], ["-sha256", "-r"], ["-sha384"], ["-sha512-256"]]
        listed = b"".join(self.output_of(OPENSSL, "dgst", *some, "a (b)= c") for some in options)
        self.assertEqual(self.sum("-c", "--strict", given=listed), b"a (b)= c: OK\n" * len(options))

    def test_untagged_base64(self):
        for name in "sha224", "sha256", "sha384", "sha512":
            digest = base64.b64encode(hashlib.new(name, ONE).digest())
            for separator in b"  ", b" ", b"\t":
                self.assert_checks_a(digest + separator + b"a\n")
        slip = b"n" + sha256(ONE)[1:] + b"  a\n"
        self.assertIn(b"no properly formatted", self.failure("-c", given=slip))

    def test_the_lines_of_gpg(self):
        """The first line of a SHA-512 could pass for a SHA-256, and a long name stands alone."""
        names = ["a", "apache-example-1.0: src.tar.gz", "n" * 50]
        for algorithm in "sha256", "sha512":
            for name in names:
                self.write(name, ONE)
            listed = b"".join(as_gpg(name, hex_of(algorithm, ONE)) for name in names)
            verdicts = "".join(f"{name}: OK\n" for name in [*names, "b"]).encode()
            for ending in b"\n", b"\r\n":
                text = (listed + line(TWO, "b")).replace(b"\n", ending)
                self.assertEqual(self.sum("-c", "--strict", given=text), verdicts)
            self.assert_checks_a(as_gpg("a", hex_of(algorithm, ONE)).rstrip())
        cut_short = as_gpg("a", hex_of("sha512", ONE)[:-8])
        self.assertIn(b"another length", self.failure("-c", given=cut_short))

    def test_the_lines_of_hashdeep(self):
        header = b"%%%% HASHDEEP-1.0\n%%%% size,md5,sha256,filename\n## Invoked from: /\n"
        columns = b"4," + hex_of("md5", ONE) + b"," + sha256(ONE)
        self.assert_checks_a(header + columns + b",a\n")
        self.write("x,y", ONE)
        self.assertEqual(self.sum("-c", given=header + columns + b",x,y\n"), b"x,y: OK\n")
        self.assertIn(b"--expect", self.failure("-c", given=columns + b",a\n"))

    def test_a_digest_in_any_other_layout_points_to_expect(self):
        digest = hashlib.sha256(ONE).digest()
        for text in [
            f"a {digest.hex()}",
            f"{digest.hex()},a",
            f"SHA256          {digest.hex().upper()}       C:\\a",
            f'{{"sha256": "{digest.hex()}"}}',
            f"sha256:{digest.hex()}",
            f"sha256-{base64.b64encode(digest).decode()}",
            digest.hex(" "),
        ]:
            self.assertIn(b"--expect DIGEST", self.failure("-c", given=text.encode()), text)
        self.assertNotIn(b"--expect", self.failure("-c", given=b"Version: 10\nno digest here\n"))

    def test_only_a_part_of_a_list(self):
        listed = line(ONE, "./a") + line(ONE, "b")
        status, output, messages = self.attempt("-c", "--only", "a", given=listed)
        self.assertEqual((status, output), (0, b"./a: OK\n"))
        self.assertIn(b"1 verified, 1 left out", messages)
        options = ["-c", "--only=a", "--only=c"]
        self.assertIn(b"c: --only found no", self.failure(*options, given=listed, output=output))

    def test_json(self):
        listed = line(ONE, "a") + line(ONE, "b") + line(ONE, "c") + b"junk\n"
        status, output, _ = self.attempt(
            "-c", "--json", "--ignore-missing", "--no-strict", given=listed
        )
        totals = {"ok": 1, "failed": 1, "unreadable": 0, "left_out": 1, "improperly_formatted": 1}
        expected = [
            {"name": "a", "verdict": "OK", "from": None},
            {"name": "b", "verdict": "FAILED", "from": None},
            {"totals": totals, "passed": False},
        ]
        self.assertEqual((status, list(map(json.loads, output.splitlines()))), (1, expected))

    def test_the_last_digit_counts(self):
        listed = self.sum("-a", "sha512", "--tag", "a")
        self.failure("-c", given=listed[:-2] + b"0", output=b"a: FAILED\n")

    def test_each_list_has_its_own_style(self):
        self.write("two spaces", line(ONE, "a"))
        self.write("one space", sha256(TWO) + b" b\n")
        self.assertEqual(self.sum("-c", "two spaces", "one space"), b"a: OK\nb: OK\n")
        self.assertEqual(self.sum("-c", "one space", "two spaces"), b"b: OK\na: OK\n")

    def test_a_list_with_zeros_needs_the_option(self):
        self.write("new\nline\r", "")
        listed = self.sum("-z", "a", "b", "new\nline\r")
        self.assertEqual(self.sum("-cz", "--strict", given=listed).count(b": OK\n"), 3)
        self.write("b", ONE)
        self.failure("-cz", "--quiet", given=listed, output=b"b: FAILED\n")
        self.assertIn(b"--zero", self.failure("-c", "--quiet", given=self.sum("-z", "a", "b")))
        self.failure("-c", "--status", given=listed)
        self.failure("-c", "--status", "--no-strict", given=listed)

    def test_a_byte_order_mark(self):
        text = "\ufeff" + line(ONE, "a").decode().replace("\n", "\r\n")
        self.assertEqual(self.sum("-c", "--strict", given=text.encode() * 2), b"a: OK\n" * 2)
        for encoding in "utf-16-le", "utf-16-be":
            self.assertIn(b"byte-order mark", self.failure("-c", given=text.encode(encoding)))

    def test_each_cause_is_named_once(self):
        good = line(ONE, "a")
        tagged = b"SHA256 (a) = " + sha256(ONE)
        self.write(unicodedata.normalize("NFD", "é"), ONE)
        for listed, status, cause in [
            ((sha256(ONE) + b"\n") * 2, 1, b"--expect DIGEST FILE"),
            ((hex_of("md5", ONE) + b"  a\n") * 2, 1, b"not offered, so the file was not checked"),
            (good + b"SHA1 (b) = " + hex_of("sha1", TWO), 0, b"MD5 and SHA-1 are not offered"),
            (b"BLAKE2b (a) = 00", 1, b"its tag is none"),
            (good + (sha256(TWO) + b" b\n") * 2, 0, b"cannot mix these styles"),
            (b"; a comment\n" * 2 + good, 0, b"a semicolon"),
            (b"-----BEGIN PGP SIGNED MESSAGE-----\n" + good, 0, b"signature was not verified"),
            ((b"sha256:" + sha256(ONE) + b" a\n") * 2, 1, b"read as fs-verity"),
            (line(ONE, "sub\\a"), 1, b"a backslash parts folders only on Windows"),
            (good + b" \t\n", 0, b"starts with a blank"),
            (line(ONE, "a%0Ab"), 1, b"percent-encoded"),
            (b"%%%% size,md5,filename\n4,%s,a\n".replace(b"%s", hex_of("md5", ONE)), 1, b"column"),
            (line(ONE, "é"), 1, b"decomposed"),
            (line(ONE, "a "), 1, b"a blank"),
            (tagged + b" \n", 1, b"a blank"),
            (good.replace(b"\n", b"\r") * 2, 1, b"carriage return"),
            ((tagged + b"\r") * 2, 1, b"carriage return"),
        ]:
            actual, _, messages = self.attempt("-c", "--no-strict", given=listed)
            self.assertEqual((actual, messages.count(cause)), (status, 1), (listed, messages))

    def test_backslashes_are_not_passed_over_in_silence(self):
        listed = line(ONE, "a") + line(ONE, "sub\\a") + line(ONE, "gone")
        status, output, messages = self.attempt("-c", "--ignore-missing", given=listed)
        self.assertEqual((status, output), (0, b"a: OK\n"))
        self.assertRegex(messages, b"^.*a backslash parts.*\n.*: 1 verified, 2 left out\n$")

    def test_expect(self):
        for name in "sha256", "sha384":
            digest = hex_of(name, ONE).upper() + b"\r\n"
            self.assertEqual(self.sum("--expect", digest, "a"), b"a: OK\n")
            self.assertEqual(self.sum("--expect", digest, given=ONE), b"-: OK\n")
            self.failure("--expect", digest, "b", output=b"b: FAILED\n")
            self.failure("--expect", digest, "c", output=b"c: FAILED open or read\n")
        digest = hashlib.sha512(ONE).digest()
        for text in base64.encodebytes(digest), digest.hex(" ", 4), digest.hex(":"):
            self.assertEqual(self.sum("--expect", text, "a"), b"a: OK\n")
            self.failure("--expect", text, "b", output=b"b: FAILED\n")
        self.sum("-a", "sha512-256", "--expect", hex_of("sha512_256", ONE), "a")
        for arguments, cause in [
            (["", "a"], b"only hexadecimal"),
            ([sha256(ONE)[1:], "a"], b"another length"),
            ([hex_of("md5", ONE), "a"], b"not offered"),
            ([sha256(ONE), "a", "b"], b"only one file"),
        ]:
            self.assertIn(cause, self.failure("--expect", *arguments))


if __name__ == "__main__":
    unittest.main()

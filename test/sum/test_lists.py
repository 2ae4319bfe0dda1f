"""Lists as other tools write them and as people damage them, and --expect."""

import base64
import hashlib
import unicodedata
import unittest

from command import SumTest, line, sha256
from support import OPENSSL

ONE, TWO = b"one\n", b"two\n"


def hex_of(algorithm, content):
    return hashlib.new(algorithm, content).hexdigest().encode()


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
            (line(ONE, "é"), 1, b"decomposed"),
            (line(ONE, "a "), 1, b"a blank"),
            (tagged + b" \n", 1, b"a blank"),
            (good.replace(b"\n", b"\r") * 2, 1, b"carriage return"),
            ((tagged + b"\r") * 2, 1, b"carriage return"),
        ]:
            actual, _, messages = self.attempt("-c", given=listed)
            self.assertEqual((actual, messages.count(cause)), (status, 1), (listed, messages))

    def test_backslashes_are_not_passed_over_in_silence(self):
        listed = line(ONE, "a") + line(ONE, "sub\\a") + line(ONE, "gone")
        status, output, messages = self.attempt("-c", "--ignore-missing", given=listed)
        self.assertEqual((status, output), (0, b"a: OK\n"))
        self.assertRegex(messages, b"^[^\n]*a backslash parts[^\n]*\n$")

    def test_expect(self):
        for name in "sha256", "sha384":
            digest = hex_of(name, ONE).upper() + b"\r\n"
            self.assertEqual(self.sum("--expect", digest, "a"), b"a: OK\n")
            self.assertEqual(self.sum("--expect", digest, given=ONE), b"-: OK\n")
            self.failure("--expect", digest, "b", output=b"b: FAILED\n")
            self.failure("--expect", digest, "c", output=b"c: FAILED open or read\n")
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

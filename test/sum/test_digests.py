"""Every digest and every form of line, against the vectors, openssl and fsverity."""

import os
import shutil
import unittest

from command import SumTest, line, sha256
from support import EXPECTED, LENGTH, OPENSSL, pattern

MIB = 1 << 20


class DigestTest(SumTest):
    def listed(self, **options):
        """The standing and back end of each name."""
        rows = self.sum("--list", **options).decode().splitlines()[1:]
        return {name: rest for name, *rest in map(str.split, rows)}

    def test_every_digest_writes_its_vector_and_checks_it_in_one_list(self):
        self.write("m", pattern(LENGTH))
        standings = self.listed()
        lines = []
        for name, value in EXPECTED.items():
            status, output, messages = self.attempt("--algorithm", name.lower(), "m", "m")
            self.assertEqual((status, output), (0, f"{name} (m) = {value}\n".encode() * 2))
            standing = standings[name][0]
            warnings = [text for text in messages.decode().splitlines() if standing in text]
            self.assertEqual(len(warnings), standing in ("research", "broken"), name)
            lines += output.splitlines(keepends=True)
        for name in "sha224", "SHA256", "sha-384", "Sha512":
            lines += [self.sum("-a", name, "--tag", "m"), line(pattern(LENGTH), "m")] * 5
        self.random.shuffle(lines)
        self.assertEqual(self.sum("-c", given=b"".join(lines)), b"m: OK\n" * len(lines))
        self.write("m", pattern(LENGTH - 1))
        self.failure("-c", "-j1", given=b"".join(lines), output=b"m: FAILED\n" * len(lines))

    def test_an_untagged_list_needs_its_digest_named(self):
        self.write("m", pattern(LENGTH))
        listed = self.sum("-a", "sha512-8lanes", "--untagged", "m")
        self.assertEqual(listed, f"{EXPECTED['SHA512-8LANES']}  m\n".encode())
        self.assertEqual(self.sum("-c", "-a", "sha512-8lanes", given=listed), b"m: OK\n")
        self.assertIn(b"1: its digest has another length", self.failure("-c", given=listed))
        self.assertIn(b"1: its tag is none", self.failure("-c", given=b"MD5 (m) = 00"))

    def test_the_last_digit_counts(self):
        self.write("m", "")
        listed = self.sum("-a", "sha512", "--tag", "m")
        self.failure("-c", given=listed[:-2] + b"0", output=b"m: FAILED\n")

    def test_the_lines_of_openssl_dgst(self):
        self.write("a (b)= c", "text")
        options = [["-sha256"], ["-sha256", "-r"], ["-sha384"], ["-sha512-256"]]
        listed = b"".join(self.output_of(OPENSSL, "dgst", *some, "a (b)= c") for some in options)
        self.assertEqual(self.sum("-c", "--strict", given=listed), b"a (b)= c: OK\n" * len(options))

    def test_a_byte_order_mark(self):
        self.write("m", "")
        text = "\ufeff" + line(b"", "m").decode().replace("\n", "\r\n")
        self.assertEqual(self.sum("-c", "--strict", given=text.encode() * 2), b"m: OK\n" * 2)
        for encoding in "utf-16-le", "utf-16-be":
            self.assertIn(b"byte-order mark", self.failure("-c", given=text.encode(encoding)))

    def test_an_editors_slips_are_named(self):
        self.write("m", "")
        for listed in self.sum("m", "m"), self.sum("--tag", "m", "m"):
            for ending, cause in (b"\r", b"carriage return"), (b" \n", b"a blank"):
                status, _, messages = self.attempt("-c", given=listed.replace(b"\n", ending))
                self.assertEqual(status, 1)
                self.assertIn(cause, messages)

    def test_a_list_with_zeros_is_not_passed_in_silence(self):
        self.write("m", "")
        _, output, messages = self.attempt("-c", given=(sha256(b"") + b"  m\0") * 2)
        self.assertEqual(output, b"m: OK\n")
        self.assertIn(b"--zero", messages)

    def test_the_cpu_variable(self):
        names, listed = self.write_random(range(0, 4000, 100))
        portable = {"AESHASH_CPU_DISABLE": "all"}
        self.assertEqual(
            {row[1] for row in self.listed(environment=portable).values()}, {"portable"}
        )
        for features in "all", "avx512", "avx512,shani,sha2", "avx2":
            self.assertEqual(
                self.sum(*names, environment={"AESHASH_CPU_DISABLE": features}), listed
            )
        self.assertIn(b'"avx3"', self.failure(*names, environment={"AESHASH_CPU_DISABLE": "avx3"}))

    def test_large_files_move_between_threads(self):
        names, listed = self.write_random([3 * MIB, MIB + 1, 2 * MIB - 1, 5, MIB])
        for options in ["-j1"], ["-j2"], ["-j8"], ["--sequential"]:
            self.assertEqual(self.sum(*options, *names), listed)


@unittest.skipUnless(shutil.which("fsverity"), "there is no fsverity command")
class VerityTest(SumTest):
    def test_side_by_side_with_fsverity(self):
        names, _ = self.write_random([0, 1, 4096, 4097, 600_000, 2 * MIB, 5 * MIB + 4095])
        for inner, block, salt, threads in [
            ("sha256", 4096, "", 2),
            ("sha256", 65536, "00fF", 3),
            ("sha512", 1024, "ab" * 32, 8),
            ("sha512", 16384, "01", 1),
        ]:
            tree = [f"--block-size={block}", f"--salt={salt}"]
            theirs = self.output_of("fsverity", "digest", f"--hash-alg={inner}", *tree, *names)
            ours = self.sum("-a", f"fsverity-{inner}", "--untagged", "-j", threads, *tree, *names)
            self.assertEqual(ours, theirs.replace(f"{inner}:".encode(), b"").replace(b" ", b"  "))
            self.assertEqual(self.sum("-c", *tree, given=theirs).count(b": OK\n"), len(names))
        self.failure("-c", "--status", given=theirs)

    def test_standard_input_is_read_from_where_it_stands(self):
        content = self.random.randbytes(3 * MIB + 9)
        self.write("rest", content[7:])
        expected = self.output_of("fsverity", "digest", "--compact", "rest").strip() + b"  -\n"
        options = ["-a", "fsverity-sha256", "--untagged", "-j3"]
        self.assertEqual(self.sum(*options, given=content[7:]), expected)
        with self.write("whole", content).open("rb", buffering=0) as file:
            file.seek(7)
            self.assertEqual(self.sum(*options, stdin=file), expected)
            self.assertEqual(file.seek(0, os.SEEK_CUR), len(content))


if __name__ == "__main__":
    unittest.main()

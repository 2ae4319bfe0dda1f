"""Every algorithm and every form of line, against the vectors, openssl and fsverity."""

import os
import re
import shutil
import unittest

from command import MIB, SumTest, line
from support import EXPECTED, LENGTH, OF_PARTS, pattern

WEAK = "ideal-cipher", "research", "broken"


class DigestTest(SumTest):
    def algorithms(self, **options):
        """The standing and back end of each name."""
        rows = self.sum("--list", **options).decode().splitlines()[1:]
        return {name: rest for name, *rest in map(str.split, rows)}

    def test_every_algorithm_writes_its_vector_and_checks_it_in_one_list(self):
        self.write("m", pattern(LENGTH))
        standings = self.algorithms()
        lines = []
        for name, value in EXPECTED.items():
            if name in OF_PARTS:  # test_parts.py has their notations.
                continue
            status, output, messages = self.attempt("--algorithm", name.lower(), "m", "m")
            self.assertEqual((status, output), (0, f"{name} (m) = {value}\n".encode() * 2))
            standing = standings[name][0]
            warnings = [text for text in messages.decode().splitlines() if standing in text]
            self.assertEqual(len(warnings), standing in WEAK, name)
            lines += output.splitlines(keepends=True)
        for name in "sha224", "SHA256", "sha-384", "Sha512":
            lines += [self.sum("-a", name, "--tag", "m"), line(pattern(LENGTH), "m")] * 5
        self.random.shuffle(lines)
        status, output, messages = self.attempt("-c", given=b"".join(lines))
        self.assertEqual((status, output), (0, b"m: OK\n" * len(lines)))
        weak = [name for name in EXPECTED if standings[name][0] in WEAK]
        self.assertCountEqual(re.findall(r"WARNING: (\S+) has the", messages.decode()), weak)
        self.write("m", pattern(LENGTH - 1))
        self.failure("-c", "-j1", given=b"".join(lines), output=b"m: FAILED\n" * len(lines))

    def test_an_untagged_list_needs_its_algorithm_named(self):
        self.write("m", pattern(LENGTH))
        listed = self.sum("-a", "sha512-8lanes", "--untagged", "m")
        self.assertEqual(listed, f"{EXPECTED['SHA512-8LANES']}  m\n".encode())
        self.assertEqual(self.sum("-c", "-a", "sha512-8lanes", given=listed), b"m: OK\n")
        self.failure("-c", given=listed, output=b"m: FAILED\n")
        self.assertIn(b"1: its digest has another", self.failure("-ca", "sha256", given=listed))

    def test_the_cpu_variable(self):
        names, listed = self.write_random(range(0, 4000, 100))
        portable = {"AESHASH_CPU_DISABLE": "all"}
        self.assertEqual(
            {row[1] for row in self.algorithms(environment=portable).values()}, {"portable"}
        )
        for features in "all", "avx512", "avx512,shani,sha2", "avx2":
            self.assertEqual(
                self.sum(*names, environment={"AESHASH_CPU_DISABLE": features}), listed
            )
        message = self.failure(*names, environment={"AESHASH_CPU_DISABLE": "avx3"})
        self.assertEqual(message.count(b'"avx3"'), 1)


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

"""The fs-verity digests through EVP, side by side with the fsverity command on random files."""

import os
import random
import shutil
import sys
import unittest

from support import BUILD, PROVIDER, CommandTest

SIZES = {"sha256": 32, "sha512": 64}
LONGEST = 5 << 20


def boundaries(inner, block_size):
    """The lengths that fill each level's first block, and those beside them."""
    yield 0
    full = block_size
    while full < LONGEST:
        yield from (full - 1, full, full + 1)
        full *= block_size // SIZES[inner]


class FsverityTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.random = random.Random(os.environ.get("AESHASH_TEST_SEED", "0"))

    def files(self, inner, block_size):
        lengths = [*boundaries(inner, block_size), self.random.randrange(LONGEST)]
        return [self.write(str(length), self.random.randbytes(length)) for length in lengths]

    def theirs(self, inner, *arguments):
        request = ["fsverity", "digest", "--compact", f"--hash-alg={inner}"]
        return self.run_command(*request, *arguments).split()

    def test_openssl_dgst_gives_the_defaults(self):
        for inner in SIZES:
            files = self.files(inner, 4096)
            lines = self.openssl("dgst", *PROVIDER, f"-fsverity-{inner}", "-r", *files).splitlines()
            self.assertEqual([line.split()[0] for line in lines], self.theirs(inner, *files))

    def test_salts_and_block_sizes(self):
        for inner in SIZES:
            for block_size, salt_size in [(1024, 32), (2048, 0), (4096, 1), (65536, 13)]:
                salt = self.random.randbytes(salt_size).hex()
                files = self.files(inner, block_size)
                with self.subTest(inner=inner, block_size=block_size, salt=salt):
                    self.assertEqual(
                        [self.ours(inner, file, block_size, salt) for file in files],
                        self.theirs(inner, f"--block-size={block_size}", f"--salt={salt}", *files),
                    )

    def ours(self, inner, file, block_size, salt):
        request = [BUILD / "test" / "cli" / "digest_with", f"fsverity-{inner}", file]
        request += ["tree-block-size", block_size, "hexsalt", salt]
        return self.run_command(*request, OPENSSL_CONF=BUILD / "aeshash.cnf")


if __name__ == "__main__":
    if not shutil.which("fsverity"):
        print("Skipped: there is no fsverity command")
        sys.exit(77)
    unittest.main()

"""Standard output and the exit status, side by side with those of coreutils' sha256sum."""

import itertools
import subprocess
import unittest

from command import ROUNDS, SumTest, line, sha256

VERSION = subprocess.run(["sha256sum", "--version"], capture_output=True, check=False).stdout

NAME_PARTS = [b"a", b"B", b".", b"-", b" ", b"*", b"\\", b"\n", b"\r", b"\t", b"(", b")", b" = "]
NAME_PARTS += [b"#", b"n", "é".encode(), b"\xff", b"\x1b"]
EDGES = [0, 1, 55, 56, 63, 64, 111, 112, 128, 32767, 32768, 32769, 65536]
CHECKING = [["-w"], ["--quiet"], ["--status"], ["--strict"], ["--ignore-missing"]]


@unittest.skipUnless(b"(GNU coreutils) 9.1\n" in VERSION, "other versions escape other names")
class CoreutilsTest(SumTest):
    def compare(self, *arguments, given=b"", bits=256):
        ours = ["-j", self.random.choice([1, 2, 5]), "-a", f"sha{bits}"]
        ours += ["--no-strict"] * any(each in ("-c", "--ch") for each in arguments)
        expected = self.finish(self.start(f"sha{bits}sum", *arguments), given)
        self.assertEqual(self.attempt(*ours, *arguments, given=given)[:2], expected[:2], arguments)
        return expected[1]

    def random_name(self):
        name = b"".join(self.random.choices(NAME_PARTS, k=self.random.randint(1, 4)))
        return name if name.strip(b".-") else name + b"x"

    def random_folder(self, count, folders=(b"",)):
        names = [self.random.choice(folders) + self.random_name() for _ in range(count)]
        for name in names:
            size = self.random.choice([*EDGES, *[int(self.random.lognormvariate(7, 2))] * 20])
            self.write(name, self.random.randbytes(min(size, 300_000)))
        return names

    def test_random_folders_are_written_and_checked(self):
        for bits in [224, 256, 384, 512] * ROUNDS:
            names = self.random_folder(40) + ["missing", ".", "-", "-", ""]
            self.random.shuffle(names)
            for style in [], ["-b"], ["--tag"], ["-z"], ["-z", "--tag"]:
                listed = self.compare(*style, "--", *names, given=b"input", bits=bits)
                if "-z" not in style:
                    self.write("list", listed)
                    self.compare("-c", "list", given=b"input", bits=bits)

    def test_recursion_gives_what_find_and_sort_do(self):
        self.random_folder(150, [b"top/", b"top/d/", b"top/d.d/", b"top/d0/", b"top/d/\xff/"])
        for name in "top/d!", "top/d.e", "top/d1", "top/.hidden/.file":
            self.write(name, name)
        for top in "top", "top/", "./top//d":
            script = 'find "$0" -type f -print0 | LC_ALL=C sort -z | xargs -0 sha256sum'
            self.assertEqual(self.sum("-r", top), self.output_of("sh", "-c", script, top))

    def test_every_pair_of_options(self):
        self.write("file", "text")
        self.write("list", line(b"text", "file") + line(b"", "missing") + b"junk\n")
        for pair in itertools.permutations(["-b", "-t", "-z", "--tag", "-c"], 2):
            if set(pair) != {"-c", "-z"}:
                self.compare(*pair, "list")
        for option in CHECKING:
            self.compare(*option, "list")
        for pair in itertools.permutations(itertools.chain(*CHECKING), 2):
            self.compare("-c", *pair, "list")
        for arguments in "--tag -t -b", "-t --tag -t", "list --ta", "--st", "--ch list", "-x", "":
            self.compare(*arguments.split(), given=b"input")

    def spoil(self, text):
        """One slip of the kinds that editors, mail and people make."""
        at = self.random.choice([0, 1, 6, 7, 64, 65, 66, len(text), self.random.randrange(99)])
        stray = self.random.choice([*NAME_PARTS, b"0", b"\r\r", b"=", b"\\\\", b"\v"])
        return self.random.choice(
            [
                text[:at] + stray + text[at:],
                text[:at] + stray + text[at + 1 :],
                text[:at] + text[at + 1 :],
                text[:at],
                text[:64].upper() + text[64:],
                text[:-64] + text[-64:].upper(),
                text.lower(),
                text.replace(b"  ", b" ", 1),
                text.replace(b" ", b"\t", 1),
                text.replace(b" ", b""),
                text + b"\r",
                b"# " + text,
            ]
        )

    def test_random_lists_with_slips(self):
        names = self.random_folder(20)
        lines = self.output_of("sha256sum", "--", *names, "-").split(b"\n")
        lines += self.output_of("sha256sum", "--tag", "--", *names).split(b"\n")
        lines += [sha256(b"") + ending for ending in (b" ", b"  ", b" *", b" x", b"  missing")]
        for _ in range(40 * ROUNDS):
            chosen = self.random.choices(lines, k=self.random.choice([0, 1, 2, 40]))
            chosen = [self.random.choice([self.spoil, bytes])(text) for text in chosen]
            listed = b"\n".join(chosen) + self.random.choice([b"", b"\n"])
            self.write("list", listed)
            options = itertools.chain(*self.random.sample(CHECKING, self.random.randint(0, 2)))
            operands = self.random.choice([[], ["-"], ["list"], ["list", "-"], [".", "no", "list"]])
            self.compare("-c", *options, *operands, given=listed)

    def test_messages_come_in_order_and_in_the_same_words(self):
        names, listed = self.write_random([200_000, 1, 2])
        self.write("list", listed + b"junk\n" + line(b"", "no file") + line(b"", names[0]))
        for arguments in [*names, "none", *names], ["-cw", "list", "list"]:
            theirs = self.finish(self.start("sha256sum", *arguments, stderr=subprocess.STDOUT))[1]
            lenient = ["--no-strict"] * ("-cw" in arguments)
            ours = self.attempt(*lenient, *arguments, stderr=subprocess.STDOUT)[1]
            self.assertEqual(ours, theirs.replace(b"sha256sum:", b"aeshashsum:"))


if __name__ == "__main__":
    unittest.main()

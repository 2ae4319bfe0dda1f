"""Random sequences of changes to a tree and of commands, slips included, against model.py."""

import collections
import json
import os
import shutil
import unittest

import model
from command import ROUNDS, TreeTest, line, on_share, sha256

FOLDERS = ["", "d/", "d.d/", "d/d/", "d/e/", ".h/", "p/"]
PATTERNS = ["*", "d", "d/", "*/", ".*", "a*", "*1", "d/e"]
PATHS = [".", ".", "d", "d/d", "d.d", "p", "m0", "m1"]
STEPS = 25


class SequenceTest(TreeTest):
    def setUp(self):
        super().setUp()
        self.contents = {}  # of each digest
        self.seen = collections.Counter()

    def chance(self, share):
        return self.random.random() < share

    def some(self, choices, *counts):
        return self.random.sample(choices, min(len(choices), self.random.choice(counts)))

    def fill(self, path):
        """Half of the files are alike."""
        alike = self.random.choice([b"", b"u", b"v"])
        content = alike if self.chance(0.5) else self.random.randbytes(4)
        self.contents[sha256(content)] = content
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)

    def add_files(self, top, count):
        choice = self.random.choice
        for _ in range(count):
            path = self.folder / top / (choice(FOLDERS) + choice("ab é") + choice("012"))
            if not any(each.is_symlink() for each in [path, *path.parents]):
                self.fill(path)

    def survey(self, top, follow):
        """The files that a walk finds, and the links at which it stops."""
        files, links = {}, []
        for folder, folders, names in os.walk(self.folder / top, followlinks=follow):
            for path in (self.folder / folder / name for name in folders + names):
                name = str(path.relative_to(self.folder / top))
                if path.is_symlink() and not (follow and path.exists()):
                    links.append(name)
                elif path.is_file():
                    files[name] = path.read_bytes()
        return files, links

    def change_tree(self):
        top, disk = self.folder / "top", self.folder / "disk"
        names = sorted(self.survey("top", False)[0])
        if not names or self.chance(0.2):
            return self.add_files("top", self.random.choice([1, 4]))
        file = top / self.random.choice(names)
        path = file if file.parent == top or self.chance(0.3) else file.parent
        target = top / self.random.choice(["m0", "m1", "m0/m1", "p/q", "m1/" + path.name])
        is_free = not os.path.lexists(target) and not any(
            each.is_symlink() or each.is_file() or each == path for each in target.parents
        )
        kind = self.random.choice(["rot", "delete", "move", "move", "copy", "link", "unmount"])
        if kind == "rot":
            self.fill(file)
        elif kind == "delete":
            file.unlink()
        elif kind == "move" and is_free:
            os.renames(path, target)
            top.mkdir(exist_ok=True)
            if target.is_dir() and self.chance(0.6):
                self.fill(target / file.name)
        elif kind == "copy" and is_free and path.is_dir():
            shutil.copytree(path, target, symlinks=True)
        elif kind == "link":
            disk.mkdir(exist_ok=True)
            path.symlink_to(path.rename(disk / self.random.randbytes(8).hex()))
        elif kind == "unmount":
            shutil.rmtree(disk, ignore_errors=True)
        return None

    def read_list(self, name="list"):
        """Rule 5: a list that is set aside is the list."""
        paths = [self.folder / name, self.folder / f".aeshashsum-old-{name}"]
        lines = next(path for path in paths if path.exists()).read_bytes().splitlines()
        entries = [(text[66:].decode(), self.contents[text[:64]]) for text in lines]
        self.assertEqual(len(dict(entries)), len(entries))
        return dict(entries)

    def run_command(self, kind):
        top = self.random.choice(["top"] * 8 + ["other", "unmounted"])
        only = [] if kind == "write" else self.some(PATHS, 0, 0, 0, 1)
        scope = model.Scope(self.some(PATTERNS, 0, 0, 0, 1), only, self.chance(0.2))
        listed, force = self.read_list(), self.chance(0.2)
        files, links = self.survey(top, scope.follow)
        both = model.Comparison(listed, scope, files, self.survey(top, True)[0], links)
        target = self.random.choice(["list", "list", "second"]) if kind == "audit" else "list"
        old = self.read_list(target)

        accepted = self.some(PATHS + sorted(listed) + sorted(both.gone), 0, 1, 2)
        is_dry = kind == "update" and self.chance(0.1)
        if kind == "write":
            arguments, new = ["-r", "-o", "list"], both.found
        elif kind == "audit":
            arguments, new = ["--json", "--audit", "list", "-o", target], both.present_list()
        else:
            arguments = ["--json", "--update", "list", *[f"--accept={path}" for path in accepted]]
            arguments += ["--dry-run"] * is_dry
            new = both.updated_list(accepted, force)
        expected = both.after_writing(old, new, force) if kind != "update" else new or old
        expected = old if is_dry else expected
        is_written = bool(new) and (force or old.items() <= new.items())

        share = self.random.choice([None] * 6 + [{}, {"FAILS": 0}, {"KILLS": 0}])
        faults = {name: self.random.choice([2, 4, 8, 16, 24]) for name in share or ()}
        arguments += ["-C", top, *scope.options(), *["--force"] * force]
        environment = None if share is None else on_share(**faults)
        status, output, messages = self.attempt(*arguments, environment=environment)
        story = f"{arguments} {faults} {messages}\nlisted: {listed}\nfiles: {files} {links}"

        is_unused = b"found no line or file" in messages
        may_keep = (faults and status != 0) or (is_unused and kind == "audit")
        if not (may_keep and self.read_list(target) == old):
            self.assertEqual(self.read_list(target).items() ^ expected.items(), set(), story)
        self.seen[kind, expected != old, force] += 1
        if faults:
            return self.recover(target)
        if kind == "write":
            self.assertEqual(status == 0, is_written, story)
            return None

        *records, last = map(json.loads, output.splitlines())
        verdicts = [(r["name"], r["verdict"], r["from"]) for r in records if "message" not in r]
        self.assertEqual(last["passed"], status == 0)
        self.assertTrue(status == 0 or records, story)
        self.seen.update((kind, verdict, bool(old)) for _, verdict, old in verdicts)
        if kind == "audit":
            self.assertEqual(verdicts, both.differences(), story)
            may_pass = both.inside and not verdicts and is_written and not is_unused
            self.assertEqual(status == 0, bool(may_pass), story)
        elif not is_unused:
            self.assertEqual(status == 0, bool(new) or new == listed, story)
            if status == 0:
                added = {name for name, verdict, _ in verdicts if verdict in ("ADDED", "RENAMED")}
                self.assertEqual(added, new.keys() - listed.keys(), story)
        return None

    def recover(self, name):
        """Whatever became of a run, the next one finds the list, and clears up."""
        listed = self.read_list(name)
        self.attempt("-C", "unmounted", "--update", name)
        self.assertEqual(self.read_list(name), listed)
        self.assertFalse((self.folder / f".aeshashsum-old-{name}").exists())

    def check_damaged_list(self):
        """Rule 6: with one byte of a line's digest spoilt, no check passes."""
        listed = self.read_list()
        reachable = self.survey("top", True)[0]
        lines = [line(c, name) for name, c in listed.items() if reachable.get(name) == c]
        if lines:
            self.sum("-C", "top", "-c", given=b"".join(lines) + b" \t\n")
            at, stray = self.random.randrange(1, 64), self.random.choice([b"x", b"", b" ", b"\0"])
            lines.append(lines[0][:at] + stray + lines[0][at + 1 :])
            self.assertEqual(self.attempt("-C", "top", "-c", given=b"".join(lines))[0], 1)

    def test_sequences(self):
        for _ in range(20 * ROUNDS):
            for top in "top", "other", "unmounted":
                shutil.rmtree(self.folder / top, ignore_errors=True)
                (self.folder / top).mkdir()
            self.add_files("top", self.random.choice([1, 5, 25, 25]))
            self.add_files("other", 25)
            self.write("list", self.sum("-C", "top", "-r"))
            self.write("second", "")
            for _ in range(STEPS):
                for _ in range(self.random.choice([0, 1, 1, 3])):
                    self.change_tree()
                self.run_command(self.random.choice(["write", "audit", "update", "update"]))
            self.check_damaged_list()

        wanted = [(kind, True, force) for kind in ("write", "audit", "update") for force in (0, 1)]
        wanted += [("audit", "CHANGED", True), ("audit", "MOVED", True)]
        wanted += [("update", verdict, False) for verdict in ("DROPPED", "REWRITTEN")]
        wanted += [("update", verdict, True) for verdict in ("RENAMED", "MOVED", "CHANGED")]
        self.assertEqual([each for each in wanted if not self.seen[each]], [])


if __name__ == "__main__":
    unittest.main()
